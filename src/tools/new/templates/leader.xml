<Template>
  <Like table="Leaders" new="{TYPE}" shipped="LEADER_AUGUSTUS"/>
  <gameplay>
    <!-- A player keeps a leader through the game, so this file loads in every age. -->
    <Types Type="{TYPE}" Kind="KIND_LEADER"/>
    <Types Type="TRAIT_{TYPE}_ABILITY" Kind="KIND_TRAIT"/>
    <!-- LEADER_DEFAULT has the rules that every player gets. -->
    <Leaders LeaderType="{TYPE}" Name="LOC_{TYPE}_NAME" IsMajorLeader="true" InheritFrom="LEADER_DEFAULT"/>
    <Traits TraitType="TRAIT_{TYPE}_ABILITY" InternalOnly="true"
      Name="LOC_TRAIT_{TYPE}_ABILITY_NAME" Description="LOC_TRAIT_{TYPE}_ABILITY_DESCRIPTION"/>
    <!-- The ability, and the two attributes that the setup screen shows. -->
    <LeaderTraits LeaderType="{TYPE}" TraitType="TRAIT_{TYPE}_ABILITY"/>
    <LeaderTraits LeaderType="{TYPE}" TraitType="TRAIT_LEADER_ATTRIBUTE_ECONOMIC"/>
    <LeaderTraits LeaderType="{TYPE}" TraitType="TRAIT_LEADER_ATTRIBUTE_CULTURAL"/>
    <!-- What the ability does, which the gameeffects file defines. -->
    <TraitModifiers TraitType="TRAIT_{TYPE}_ABILITY" ModifierId="MOD_{TYPE}_GOLD"/>
    <!-- The loading screen, with a borrowed picture. -->
    <LoadingInfo_Leaders LeaderType="{TYPE}" LeaderText="LOC_{TYPE}_INTRO" LeaderImage="blp:lsl_augustus.png"/>
    <TypeQuotes Type="{TYPE}" Quote="LOC_{TYPE}_QUOTE"/>
    <!-- The collection says whom it affects, and the effect what it does. `civmod show` lists an effect's arguments. -->
    <Modifier id="MOD_{TYPE}_GOLD" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
      <Argument name="YieldType">YIELD_GOLD</Argument>
      <Argument name="Amount">2</Argument>
    </Modifier>
  </gameplay>
  <gameplay in="own" if="NEXT_CIV">
    <!-- Playing this leader unlocks a civilization of the next age. -->
    <UnlockRequirements UnlockType="UNLOCK_{NEXT_CIV}" RequirementSetId="REQSET_IS_{TYPE}"
      Description="LOC_{TYPE}_UNLOCKS" Tooltip="LOC_{TYPE}_UNLOCKS"/>
    <RequirementSet id="REQSET_IS_{TYPE}">
      <Requirement type="REQUIREMENT_PLAYER_LEADER_TYPE_MATCHES">
        <Argument name="LeaderType">{TYPE}</Argument>
      </Requirement>
    </RequirementSet>
  </gameplay>
  <frontend>
    <!-- The menus have their own database. These rows only describe the leader: keep them in step with the data. -->
    <Leaders LeaderType="{TYPE}" LeaderName="LOC_{TYPE}_NAME" LeaderDescription="LOC_{TYPE}_DESCRIPTION" LeaderIcon="{TYPE}"
      LeaderIntroText="LOC_{TYPE}_INTRO"/>
    <LeaderItems LeaderType="{TYPE}" Type="TRAIT_{TYPE}_ABILITY" Kind="KIND_TRAIT"
      Name="LOC_TRAIT_{TYPE}_ABILITY_NAME" Description="LOC_TRAIT_{TYPE}_ABILITY_DESCRIPTION"/>
    <LeaderTags LeaderType="{TYPE}" TagType="TAG_TRAIT_ECONOMIC"/>
    <LeaderTags LeaderType="{TYPE}" TagType="TAG_TRAIT_CULTURAL"/>
    <LeaderQuotes LeaderType="{TYPE}" Quote="LOC_{TYPE}_QUOTE"/>
  </frontend>
  <frontend if="NEXT_CIV">
    <LeaderUnlocks LeaderType="{TYPE}" AgeDomain="StandardAges" AgeType="{NEXT_AGE}" Type="{NEXT_CIV}" Kind="KIND_CIVILIZATION"
      Name="LOC_{NEXT_CIV}_NAME" Description="LOC_{NEXT_CIV}_DESCRIPTION" Icon="{NEXT_CIV}"/>
  </frontend>
  <colors>
    <!-- For borders and flags. The others are used when a rival has the first pair. -->
    <PlayerColors Type="{TYPE}" Usage="Unique" PrimaryColor="COLOR_STANDARD_GREEN_DK" SecondaryColor="COLOR_STANDARD_YELLOW_MD"
      Alt1PrimaryColor="COLOR_STANDARD_BLUE_DK" Alt1SecondaryColor="COLOR_STANDARD_YELLOW_MD"
      Alt2PrimaryColor="COLOR_STANDARD_RED_DK" Alt2SecondaryColor="COLOR_STANDARD_WHITE_LT"
      Alt3PrimaryColor="COLOR_STANDARD_WHITE_LT" Alt3SecondaryColor="COLOR_STANDARD_GREEN_DK"/>
  </colors>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <EnglishText Tag="LOC_{TYPE}_DESCRIPTION" Text="A leader who keeps the treasury full."/>
    <EnglishText Tag="LOC_{TYPE}_INTRO" Text="Your people have counted on you before. Lead them again."/>
    <EnglishText Tag="LOC_{TYPE}_QUOTE" Text="Mend the roof while the sun shines."/>
    <EnglishText Tag="LOC_{TYPE}_UNLOCKS" Text="Play as {TITLE}."/>
    <EnglishText Tag="LOC_TRAIT_{TYPE}_ABILITY_NAME" Text="Careful Accounts"/>
    <!-- Text does not follow the data. When you change a figure, change it here too. -->
    <EnglishText Tag="LOC_TRAIT_{TYPE}_ABILITY_DESCRIPTION" Text="+2 [icon:YIELD_GOLD] Gold in every Settlement."/>
  </text>
</Template>
