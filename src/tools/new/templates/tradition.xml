<Template>
  <Like table="Traditions" new="{TYPE}" shipped="{LIKE_POLICY}"/>
  <gameplay in="own">
    <Types Type="{TYPE}" Kind="KIND_TRADITION"/>
    <!-- Every player can adopt this, as a policy. With a TraitType and an AgeType it is one civilization's tradition, and must load in the later ages too. -->
    <Traditions TraditionType="{TYPE}" CultureSlotType="POLICY_CULTURE_SLOT"
      Name="LOC_{TYPE}_NAME" Description="LOC_{TYPE}_DESCRIPTION"/>
    <!-- What it does while it is in a slot, which the gameeffects file defines. -->
    <TraditionModifiers TraditionType="{TYPE}" ModifierId="MOD_{TYPE}_GOLD"/>
    <!-- The collection says whom it affects, and the effect what it does. `civmod show` lists an effect's arguments. -->
    <Modifier id="MOD_{TYPE}_GOLD" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
      <Argument name="YieldType">YIELD_GOLD</Argument>
      <Argument name="Amount">2</Argument>
    </Modifier>
    <!-- The civic that unlocks it. -->
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="{CIVIC}" TargetKind="KIND_TRADITION" TargetType="{TYPE}" UnlockDepth="1"/>
  </gameplay>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <!-- Text does not follow the data. When you change a figure, change it here too. -->
    <EnglishText Tag="LOC_{TYPE}_DESCRIPTION" Text="+2 [icon:YIELD_GOLD] Gold in every Settlement."/>
  </text>
</Template>
