<Template>
  <Like table="Constructibles" new="{TYPE}" shipped="{LIKE_WONDER}"/>
  <gameplay in="own-and-later">
    <!-- It still stands in later ages, so this file loads in those too. -->
    <Types Type="{TYPE}" Kind="KIND_CONSTRUCTIBLE"/>
    <!-- Cost is in Production. AdjacentTerrain or AdjacentRiver would narrow where it may stand. -->
    <Constructibles ConstructibleType="{TYPE}" ConstructibleClass="WONDER" Age="{AGE}" Cost="{WONDER_COST}" Population="0"
      ImmuneDamage="true" RequiresUnlock="true"
      Name="LOC_{TYPE}_NAME" Description="LOC_{TYPE}_DESCRIPTION" Tooltip="LOC_{TYPE}_TOOLTIP"/>
    <Wonders ConstructibleType="{TYPE}" MaxWorldInstances="1"/>
    <!-- It never becomes obsolete. -->
    <TypeTags Type="{TYPE}" Tag="AGELESS"/>
    <Constructible_ValidDistricts ConstructibleType="{TYPE}" DistrictType="DISTRICT_WONDER"/>
    <!-- What it gives each turn. -->
    <Constructible_YieldChanges ConstructibleType="{TYPE}" YieldType="YIELD_GOLD" YieldChange="{BUILDING_YIELD}"/>
    <!-- Its effect, which the gameeffects file defines. -->
    <ConstructibleModifiers ConstructibleType="{TYPE}" ModifierId="MOD_{TYPE}_FOOD"/>
    <!-- The advisor who recommends it. -->
    <Constructible_Advisories ConstructibleType="{TYPE}" AdvisoryClassType="ADVISORY_CLASS_ECONOMIC"/>
    <!-- Shown when it is finished. -->
    <TypeQuotes Type="{TYPE}" Quote="LOC_{TYPE}_QUOTE" QuoteAuthor="LOC_{TYPE}_QUOTE_AUTHOR"/>
    <!-- The collection says whom it affects, and the effect what it does. `civmod show` lists an effect's arguments. -->
    <Modifier id="MOD_{TYPE}_FOOD" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
      <Argument name="YieldType">YIELD_FOOD</Argument>
      <Argument name="Amount">2</Argument>
    </Modifier>
  </gameplay>
  <gameplay in="own">
    <!-- The civic that unlocks it. Each age has its own tree, so this file loads in one age. -->
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="{CIVIC}" TargetKind="KIND_CONSTRUCTIBLE" TargetType="{TYPE}" UnlockDepth="1"/>
  </gameplay>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <!-- Text does not follow the data. When you change a figure, change it here too. -->
    <EnglishText Tag="LOC_{TYPE}_DESCRIPTION" Text="+2 [icon:YIELD_FOOD] Food in every Settlement."/>
    <EnglishText Tag="LOC_{TYPE}_TOOLTIP" Text="A Wonder that feeds all of your Settlements."/>
    <EnglishText Tag="LOC_{TYPE}_QUOTE" Text="We came to see it, and stayed for the market."/>
    <EnglishText Tag="LOC_{TYPE}_QUOTE_AUTHOR" Text="A traveller"/>
  </text>
</Template>
