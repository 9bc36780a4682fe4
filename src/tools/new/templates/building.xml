<Template>
  <Like table="Constructibles" new="{TYPE}" shipped="{LIKE_BUILDING}"/>
  <gameplay in="own-and-later">
    <!-- It may still stand on the map in later ages, so this file loads in those too. -->
    <Types Type="{TYPE}" Kind="KIND_CONSTRUCTIBLE"/>
    <!-- Cost is in Production. It can be built only in its Age. -->
    <Constructibles ConstructibleType="{TYPE}" ConstructibleClass="BUILDING" Age="{AGE}" Cost="{BUILDING_COST}" Population="1"
      CostProgressionModel="COST_PROGRESSION_PREVIOUS_BUILDINGS_CITY"
      Name="LOC_{TYPE}_NAME" Description="LOC_{TYPE}_DESCRIPTION" Tooltip="LOC_{TYPE}_TOOLTIP"/>
    <!-- With a TraitType here, only the civilization that has the trait can build it. -->
    <Buildings ConstructibleType="{TYPE}" Movable="false"/>
    <!-- Bonuses for a kind of building look for these tags. With AGELESS it would never become obsolete. -->
    <TypeTags Type="{TYPE}" Tag="SCIENCE"/>
    <!-- Where it may stand. -->
    <Constructible_ValidDistricts ConstructibleType="{TYPE}" DistrictType="DISTRICT_URBAN"/>
    <Constructible_ValidDistricts ConstructibleType="{TYPE}" DistrictType="DISTRICT_CITY_CENTER"/>
    <!-- What it gives each turn. -->
    <Constructible_YieldChanges ConstructibleType="{TYPE}" YieldType="YIELD_SCIENCE" YieldChange="{BUILDING_YIELD}"/>
    <!-- What it costs each turn. -->
    <Constructible_Maintenances ConstructibleType="{TYPE}" YieldType="YIELD_GOLD" Amount="{BUILDING_UPKEEP}"/>
    <Constructible_Maintenances ConstructibleType="{TYPE}" YieldType="YIELD_HAPPINESS" Amount="{BUILDING_UPKEEP}"/>
    <!-- A rule for neighbouring tiles. -->
    <Adjacency_YieldChanges ID="{STEM}_MountainScience" AdjacentTerrain="TERRAIN_MOUNTAIN" YieldType="YIELD_SCIENCE" YieldChange="1"/>
    <!-- The rules that it follows: its own, or any of the game's. -->
    <Constructible_Adjacencies ConstructibleType="{TYPE}" YieldChangeId="{STEM}_MountainScience"/>
    <!-- What a raider gets for it. -->
    <Constructible_Plunders ConstructibleType="{TYPE}" PlunderType="PLUNDER_SCIENCE" Amount="{BUILDING_PLUNDER}"/>
    <!-- How much dearer it makes the city's later buildings. -->
    <Constructible_BuildingCostProgressions ConstructibleType="{TYPE}" Percent="5"/>
    <!-- The advisor who recommends it. -->
    <Constructible_Advisories ConstructibleType="{TYPE}" AdvisoryClassType="ADVISORY_CLASS_SCIENCE"/>
  </gameplay>
  <gameplay in="own">
    <!-- The technology that unlocks it. Each age has its own tree, so this file loads in one age. -->
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="{BUILDING_TECH}" TargetKind="KIND_CONSTRUCTIBLE" TargetType="{TYPE}" UnlockDepth="1"/>
  </gameplay>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <!-- Text does not follow the data. When you change a figure, change it here too. -->
    <EnglishText Tag="LOC_{TYPE}_DESCRIPTION" Text="+1 [icon:YIELD_SCIENCE] Science for each adjacent Mountain."/>
    <EnglishText Tag="LOC_{TYPE}_TOOLTIP" Text="A Science building that likes Mountains."/>
  </text>
</Template>
