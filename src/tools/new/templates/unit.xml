<Template>
  <Like table="Units" new="{TYPE}" shipped="{LIKE_UNIT}"/>
  <gameplay in="own">
    <Types Type="{TYPE}" Kind="KIND_UNIT"/>
    <Types Type="ABILITY_{STEM}" Kind="KIND_ABILITY"/>
    <!-- Every player can train it. With a TraitType here and a row in UnitReplaces, it is one civilization's own. -->
    <Units UnitType="{TYPE}" Tier="2" BaseMoves="2" BaseSightRange="2" Maintenance="{UNIT_UPKEEP}" ZoneOfControl="true"
      Domain="DOMAIN_LAND" CoreClass="CORE_CLASS_MILITARY" FormationClass="FORMATION_CLASS_LAND_COMBAT"
      UnitMovementClass="UNIT_MOVEMENT_CLASS_FOOT" Name="LOC_{TYPE}_NAME" Description="LOC_{TYPE}_DESCRIPTION"/>
    <!-- A ranged unit also has RangedCombat and Range. -->
    <Unit_Stats UnitType="{TYPE}" Combat="{UNIT_COMBAT}"/>
    <Unit_Costs UnitType="{TYPE}" YieldType="YIELD_PRODUCTION" Cost="{UNIT_COST}"/>
    <UnitUpgrades Unit="{TYPE}" UpgradeUnit="{UNIT_UPGRADE}"/>
    <!-- The advisor who recommends it. -->
    <Unit_Advisories UnitType="{TYPE}" AdvisoryClassType="ADVISORY_CLASS_MILITARY"/>
    <!-- The technology that unlocks it. -->
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="{UNIT_TECH}" TargetKind="KIND_UNIT" TargetType="{TYPE}" UnlockDepth="1"/>
    <Tags Tag="UNIT_CLASS_{STEM}" Category="UNIT_CLASS"/>
    <!-- Abilities and bonuses go to classes of units. The last class is its own. -->
    <TypeTags Type="{TYPE}" Tag="UNIT_CLASS_COMBAT"/>
    <TypeTags Type="{TYPE}" Tag="UNIT_CLASS_MELEE"/>
    <TypeTags Type="{TYPE}" Tag="UNIT_CLASS_INFANTRY"/>
    <TypeTags Type="{TYPE}" Tag="UNIT_CLASS_{STEM}"/>
    <UnitAbilities UnitAbilityType="ABILITY_{STEM}" Name="LOC_ABILITY_{STEM}_NAME" Description="LOC_ABILITY_{STEM}_DESCRIPTION"/>
    <UnitClass_Abilities UnitAbilityType="ABILITY_{STEM}" UnitClassType="UNIT_CLASS_{STEM}"/>
    <!-- What the ability does, which the gameeffects file defines. -->
    <UnitAbilityModifiers UnitAbilityType="ABILITY_{STEM}" ModifierId="MOD_{TYPE}_MOVEMENT"/>
    <!-- The collection says whom it affects, and the effect what it does. `civmod show` lists an effect's arguments. -->
    <Modifier id="MOD_{TYPE}_MOVEMENT" collection="COLLECTION_OWNER" effect="EFFECT_UNIT_ADJUST_MOVEMENT">
      <Argument name="Amount">1</Argument>
    </Modifier>
  </gameplay>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <!-- Text does not follow the data. When you change a figure, change it here too. -->
    <EnglishText Tag="LOC_{TYPE}_DESCRIPTION" Text="An Infantry Unit with +1 Movement."/>
    <EnglishText Tag="LOC_ABILITY_{STEM}_NAME" Text="Light Pack"/>
    <EnglishText Tag="LOC_ABILITY_{STEM}_DESCRIPTION" Text="+1 Movement."/>
  </text>
</Template>
