<Template>
  <Like table="Civilizations" new="{TYPE}" shipped="{LIKE_CIVILIZATION}"/>
  <Like table="Units" new="UNIT_{STEM}_GUARD" shipped="{LIKE_UNIQUE_UNIT}"/>
  <Like table="Constructibles" new="BUILDING_{STEM}_HALL" shipped="{LIKE_UNIQUE_BUILDING}"/>
  <Like table="Traditions" new="TRADITION_{STEM}_FAIRS" shipped="TRADITION_XENIA"/>
  <gameplay>
    <!-- What every age must know of it. -->
    <Types Type="{TYPE}" Kind="KIND_CIVILIZATION"/>
    <Types Type="TRAIT_{STEM}" Kind="KIND_TRAIT"/>
    <Types Type="TRADITION_{STEM}_FAIRS" Kind="KIND_TRADITION"/>
    <!-- Whatever has this TraitType is unique to the civilization. -->
    <Traits TraitType="TRAIT_{STEM}" InternalOnly="true"/>
    <!-- How the game remembers it once its age has ended. -->
    <LegacyCivilizations CivilizationType="{TYPE}" Age="{AGE}" Name="LOC_{TYPE}_NAME" FullName="LOC_{TYPE}_FULLNAME" Adjective="LOC_{TYPE}_ADJECTIVE"/>
    <LegacyCivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_{STEM}"/>
    <!-- Its players keep their traditions in later ages. -->
    <Traditions TraditionType="TRADITION_{STEM}_FAIRS" TraitType="TRAIT_{STEM}" AgeType="{AGE}" CultureSlotType="TRADITION_CULTURE_SLOT"
      Name="LOC_TRADITION_{STEM}_FAIRS_NAME" Description="LOC_TRADITION_{STEM}_FAIRS_DESCRIPTION"/>
    <TraditionModifiers TraditionType="TRADITION_{STEM}_FAIRS" ModifierId="MOD_{STEM}_FAIRS_GOLD"/>
    <!-- The tradition. The collection says whom it affects, and the effect what it does. -->
    <Modifier id="MOD_{STEM}_FAIRS_GOLD" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
      <Argument name="YieldType">YIELD_GOLD</Argument>
      <Argument name="Amount">2</Argument>
    </Modifier>
  </gameplay>
  <gameplay in="own">
    <Civilizations CivilizationType="{TYPE}" UniqueCultureProgressionTree="TREE_CIVICS_{CODE}_{STEM}"
      Name="LOC_{TYPE}_NAME" FullName="LOC_{TYPE}_FULLNAME" Adjective="LOC_{TYPE}_ADJECTIVE" Description="LOC_{TYPE}_DESCRIPTION"
      CapitalName="LOC_{TYPE}_CITY_1" RandomCityNameDepth="10" StartingCivilizationLevelType="CIVILIZATION_LEVEL_FULL_CIV" ApexAge="{AGE}"/>
  </gameplay>
  <gameplay in="played-out-of-age">
    <!-- Outside its own age it has the civics that all such civilizations share. -->
    <Civilizations CivilizationType="{TYPE}" UniqueCultureProgressionTree="TREE_CIVICS_{NOW}_TEST_OF_TIME"
      Name="LOC_{TYPE}_NAME" FullName="LOC_{TYPE}_FULLNAME" Adjective="LOC_{TYPE}_ADJECTIVE" Description="LOC_{TYPE}_DESCRIPTION"
      CapitalName="LOC_{TYPE}_CITY_1" RandomCityNameDepth="10" StartingCivilizationLevelType="CIVILIZATION_LEVEL_FULL_CIV" ApexAge="{AGE}"/>
    <CivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_ANACHRONISTIC_CIV"/>
  </gameplay>
  <gameplay in="played">
    <Types Type="TRAIT_{STEM}_ABILITY" Kind="KIND_TRAIT"/>
    <Traits TraitType="TRAIT_{STEM}_ABILITY" InternalOnly="true" Name="LOC_TRAIT_{STEM}_ABILITY_NAME" Description="LOC_TRAIT_{STEM}_ABILITY_DESCRIPTION"/>
    <!-- Its unique items, its ability, and the two attributes that the setup screen shows. -->
    <CivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_{STEM}"/>
    <CivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_{STEM}_ABILITY"/>
    <CivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_ATTRIBUTE_ECONOMIC"/>
    <CivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_ATTRIBUTE_CULTURAL"/>
    <!-- What its ability does, which a gameeffects file defines. -->
    <TraitModifiers TraitType="TRAIT_{STEM}_ABILITY" ModifierId="MOD_{STEM}_ABILITY_FOOD"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_1"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_2"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_3"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_4"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_5"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_6"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_7"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_8"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_9"/>
    <CityNames CivilizationType="{TYPE}" CityName="LOC_{TYPE}_CITY_10"/>
    <!-- Where it prefers to start. -->
    <StartBiasTerrains CivilizationType="{TYPE}" TerrainType="TERRAIN_HILL" Score="15"/>
    <!-- The styles in which its settlements are drawn. -->
    <VisArt_CivilizationBuildingCultures CivilizationType="{TYPE}" BuildingCulture="BUILDING_CULTURE_NEU"/>
    <VisArt_CivilizationBuildingCultures CivilizationType="{TYPE}" BuildingCulture="ANT_STONE"/>
    <VisArt_CivilizationBuildingCultures CivilizationType="{TYPE}" BuildingCulture="EXP_STONE"/>
    <VisArt_CivilizationBuildingCultures CivilizationType="{TYPE}" BuildingCulture="MOD_STONE"/>
    <VisArt_CivilizationUnitCultures CivilizationType="{TYPE}" UnitCulture="Euro"/>
    <!-- The loading screen, with borrowed pictures. -->
    <LoadingInfo_Civilizations CivilizationType="{TYPE}" CivilizationText="LOC_{TYPE}_INTRO" Subtitle="LOC_{TYPE}_SUBTITLE" Tip="LOC_{TYPE}_TIP"
      BackgroundImageHigh="fs://game/lsbg_{ART}_1080.png" BackgroundImageLow="fs://game/lsbg_{ART}_720.png" ForegroundImage="fs://game/civ_line_{ART}.png"/>
    <!-- The civilization's ability. `civmod show` lists an effect's arguments. -->
    <Modifier id="MOD_{STEM}_ABILITY_FOOD" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
      <Argument name="YieldType">YIELD_FOOD</Argument>
      <Argument name="Amount">1</Argument>
    </Modifier>
  </gameplay>
  <gameplay in="own">
    <Types Type="TREE_CIVICS_{CODE}_{STEM}" Kind="KIND_TREE"/>
    <Types Type="NODE_CIVIC_{CODE}_{STEM}_KINSHIP" Kind="KIND_TREE_NODE"/>
    <Types Type="NODE_CIVIC_{CODE}_{STEM}_MARKETS" Kind="KIND_TREE_NODE"/>
    <Types Type="UNIT_{STEM}_GUARD" Kind="KIND_UNIT"/>
    <!-- The basic rules of its age, such as the limit on settlements. -->
    <CivilizationTraits CivilizationType="{TYPE}" TraitType="TRAIT_{AGE_WORD}_CIV"/>
    <TraitModifiers TraitType="TRAIT_{STEM}_ABILITY" ModifierId="MOD_{STEM}_REVEAL_CIVICS"/>
    <!-- Its own civics. -->
    <ProgressionTrees ProgressionTreeType="TREE_CIVICS_{CODE}_{STEM}" AgeType="{AGE}" SystemType="SYSTEM_CULTURE" Name="LOC_{TYPE}_NAME"/>
    <!-- Cost is in Culture. -->
    <ProgressionTreeNodes ProgressionTreeNodeType="NODE_CIVIC_{CODE}_{STEM}_KINSHIP" ProgressionTree="TREE_CIVICS_{CODE}_{STEM}"
      Cost="{CIVIC_COST}" IconString="cult_{ART}" Name="LOC_CIVIC_{STEM}_KINSHIP_NAME"/>
    <ProgressionTreeNodes ProgressionTreeNodeType="NODE_CIVIC_{CODE}_{STEM}_MARKETS" ProgressionTree="TREE_CIVICS_{CODE}_{STEM}"
      Cost="{SECOND_CIVIC_COST}" IconString="cult_{ART}" Name="LOC_CIVIC_{STEM}_MARKETS_NAME"/>
    <ProgressionTreePrereqs Node="NODE_CIVIC_{CODE}_{STEM}_MARKETS" PrereqNode="NODE_CIVIC_{CODE}_{STEM}_KINSHIP"/>
    <ProgressionTree_Advisories ProgressionTreeNodeType="NODE_CIVIC_{CODE}_{STEM}_KINSHIP" AdvisoryClassType="ADVISORY_CLASS_CULTURE"/>
    <ProgressionTree_Advisories ProgressionTreeNodeType="NODE_CIVIC_{CODE}_{STEM}_MARKETS" AdvisoryClassType="ADVISORY_CLASS_ECONOMIC"/>
    <TypeQuotes Type="NODE_CIVIC_{CODE}_{STEM}_KINSHIP" Quote="LOC_CIVIC_{STEM}_KINSHIP_QUOTE" QuoteAuthor="LOC_{TYPE}_QUOTE_AUTHOR"/>
    <TypeQuotes Type="NODE_CIVIC_{CODE}_{STEM}_MARKETS" Quote="LOC_CIVIC_{STEM}_MARKETS_QUOTE" QuoteAuthor="LOC_{TYPE}_QUOTE_AUTHOR"/>
    <!-- What each civic gives, and the technology that unlocks its unit. -->
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="NODE_CIVIC_{CODE}_{STEM}_KINSHIP" TargetKind="KIND_CONSTRUCTIBLE" TargetType="BUILDING_{STEM}_HALL" UnlockDepth="1"/>
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="NODE_CIVIC_{CODE}_{STEM}_MARKETS" TargetKind="KIND_TRADITION" TargetType="TRADITION_{STEM}_FAIRS" UnlockDepth="1"/>
    <ProgressionTreeNodeUnlocks ProgressionTreeNodeType="{UNIT_TECH}" TargetKind="KIND_UNIT" TargetType="UNIT_{STEM}_GUARD" RequiredTraitType="TRAIT_{STEM}" UnlockDepth="1"/>
    <!-- Its unique unit. -->
    <Units UnitType="UNIT_{STEM}_GUARD" TraitType="TRAIT_{STEM}" Tier="2" BaseMoves="3" BaseSightRange="2" Maintenance="{UNIT_UPKEEP}" ZoneOfControl="true"
      Domain="DOMAIN_LAND" CoreClass="CORE_CLASS_MILITARY" FormationClass="FORMATION_CLASS_LAND_COMBAT"
      UnitMovementClass="UNIT_MOVEMENT_CLASS_FOOT" Name="LOC_UNIT_{STEM}_GUARD_NAME" Description="LOC_UNIT_{STEM}_GUARD_DESCRIPTION"/>
    <Unit_Stats UnitType="UNIT_{STEM}_GUARD" Combat="{UNIT_COMBAT}"/>
    <Unit_Costs UnitType="UNIT_{STEM}_GUARD" YieldType="YIELD_PRODUCTION" Cost="{UNIT_COST}"/>
    <UnitReplaces CivUniqueUnitType="UNIT_{STEM}_GUARD" ReplacesUnitType="{LIKE_UNIT}"/>
    <UnitUpgrades Unit="UNIT_{STEM}_GUARD" UpgradeUnit="{UNIT_UPGRADE}"/>
    <Unit_Advisories UnitType="UNIT_{STEM}_GUARD" AdvisoryClassType="ADVISORY_CLASS_MILITARY"/>
    <TypeTags Type="UNIT_{STEM}_GUARD" Tag="UNIT_CLASS_COMBAT"/>
    <TypeTags Type="UNIT_{STEM}_GUARD" Tag="UNIT_CLASS_MELEE"/>
    <TypeTags Type="UNIT_{STEM}_GUARD" Tag="UNIT_CLASS_INFANTRY"/>
    <!-- Without this, its players never see their civics. -->
    <Modifier id="MOD_{STEM}_REVEAL_CIVICS" collection="COLLECTION_OWNER" effect="EFFECT_PLAYER_REVEAL_CULTURE_TREE">
      <Argument name="ProgressionTreeType">TREE_CIVICS_{CODE}_{STEM}</Argument>
    </Modifier>
  </gameplay>
  <gameplay in="own-and-later">
    <Types Type="BUILDING_{STEM}_HALL" Kind="KIND_CONSTRUCTIBLE"/>
    <!-- Its unique building, which still stands in later ages. Cost is in Production. -->
    <Constructibles ConstructibleType="BUILDING_{STEM}_HALL" ConstructibleClass="BUILDING" Age="{AGE}" Cost="{BUILDING_COST}" Population="1"
      RequiresUnlock="true" CostProgressionModel="COST_PROGRESSION_PREVIOUS_BUILDINGS_CITY"
      Name="LOC_BUILDING_{STEM}_HALL_NAME" Description="LOC_BUILDING_{STEM}_HALL_DESCRIPTION" Tooltip="LOC_BUILDING_{STEM}_HALL_DESCRIPTION"/>
    <Buildings ConstructibleType="BUILDING_{STEM}_HALL" TraitType="TRAIT_{STEM}" Movable="false"/>
    <TypeTags Type="BUILDING_{STEM}_HALL" Tag="AGELESS"/>
    <TypeTags Type="BUILDING_{STEM}_HALL" Tag="GOLD"/>
    <Constructible_ValidDistricts ConstructibleType="BUILDING_{STEM}_HALL" DistrictType="DISTRICT_URBAN"/>
    <Constructible_ValidDistricts ConstructibleType="BUILDING_{STEM}_HALL" DistrictType="DISTRICT_CITY_CENTER"/>
    <Constructible_YieldChanges ConstructibleType="BUILDING_{STEM}_HALL" YieldType="YIELD_GOLD" YieldChange="{BUILDING_YIELD}"/>
    <Constructible_Maintenances ConstructibleType="BUILDING_{STEM}_HALL" YieldType="YIELD_HAPPINESS" Amount="{BUILDING_UPKEEP}"/>
    <Adjacency_YieldChanges ID="{STEM}_HallMountainGold" AdjacentTerrain="TERRAIN_MOUNTAIN" YieldType="YIELD_GOLD" YieldChange="1"/>
    <Constructible_Adjacencies ConstructibleType="BUILDING_{STEM}_HALL" YieldChangeId="{STEM}_HallMountainGold"/>
    <Constructible_Plunders ConstructibleType="BUILDING_{STEM}_HALL" PlunderType="PLUNDER_GOLD" Amount="{BUILDING_PLUNDER}"/>
    <Constructible_BuildingCostProgressions ConstructibleType="BUILDING_{STEM}_HALL" Percent="5"/>
    <Constructible_Advisories ConstructibleType="BUILDING_{STEM}_HALL" AdvisoryClassType="ADVISORY_CLASS_ECONOMIC"/>
  </gameplay>
  <gameplay in="own" if="NEXT_CIV">
    <!-- Playing it unlocks a civilization of the next age. -->
    <UnlockRequirements UnlockType="UNLOCK_{NEXT_CIV}" RequirementSetId="REQSET_IS_{TYPE}" Description="LOC_{TYPE}_UNLOCKS" Tooltip="LOC_{TYPE}_UNLOCKS"/>
    <RequirementSet id="REQSET_IS_{TYPE}">
      <Requirement type="REQUIREMENT_PLAYER_CIVILIZATION_TYPE_MATCHES">
        <Argument name="CivilizationType">{TYPE}</Argument>
      </Requirement>
    </RequirementSet>
  </gameplay>
  <gameplay if="PREVIOUS_CIV">
    <Types Type="UNLOCK_{TYPE}" Kind="KIND_UNLOCK"/>
    <!-- A player must earn this to pick the civilization at the end of the age before. -->
    <Unlocks UnlockType="UNLOCK_{TYPE}"/>
    <UnlockConfigurationValues UnlockType="UNLOCK_{TYPE}" ConfigurationValue="{TYPE}"/>
    <UnlockRewards UnlockType="UNLOCK_{TYPE}" UnlockRewardKind="KIND_CIVILIZATION" UnlockRewardType="{TYPE}" Icon="{TYPE}"
      Name="LOC_{TYPE}_NAME" Description="LOC_UNLOCK_{AGE_WORD}_CIV_DESCRIPTION"/>
  </gameplay>
  <gameplay in="previous" if="PREVIOUS_CIV">
    <!-- Each row is one way to earn it. -->
    <UnlockRequirements UnlockType="UNLOCK_{TYPE}" RequirementSetId="REQSET_UNLOCKS_{TYPE}" Description="LOC_{TYPE}_UNLOCKED_BY" Tooltip="LOC_{TYPE}_UNLOCKED_BY"/>
    <RequirementSet id="REQSET_UNLOCKS_{TYPE}" type="REQUIREMENTSET_TEST_ANY">
      <Requirement type="REQUIREMENT_PLAYER_LEADER_TYPE_MATCHES">
        <Argument name="LeaderType">LEADER_AUGUSTUS</Argument>
      </Requirement>
      <Requirement type="REQUIREMENT_PLAYER_CIVILIZATION_TYPE_MATCHES">
        <Argument name="CivilizationType">{PREVIOUS_CIV}</Argument>
      </Requirement>
    </RequirementSet>
  </gameplay>
  <frontend>
    <!-- The menus have their own database. These rows only describe the civilization: keep them in step with the data. -->
    <Civilizations Domain="{DOMAIN}" CivilizationType="{TYPE}" CivilizationIcon="{TYPE}" CivilizationName="LOC_{TYPE}_NAME"
      CivilizationFullName="LOC_{TYPE}_FULLNAME" CivilizationDescription="LOC_{TYPE}_DESCRIPTION" CivilizationIntroText="LOC_{TYPE}_INTRO"/>
    <CivilizationItems CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" Type="TRAIT_{STEM}_ABILITY" Kind="KIND_TRAIT"
      Name="LOC_TRAIT_{STEM}_ABILITY_NAME" Description="LOC_TRAIT_{STEM}_ABILITY_DESCRIPTION"/>
    <CivilizationItems CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" Type="UNIT_{STEM}_GUARD" Kind="KIND_UNIT"
      Name="LOC_UNIT_{STEM}_GUARD_NAME" Description="LOC_UNIT_{STEM}_GUARD_DESCRIPTION" Icon="UNIT_{STEM}_GUARD"/>
    <CivilizationItems CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" Type="BUILDING_{STEM}_HALL" Kind="KIND_BUILDING"
      Name="LOC_BUILDING_{STEM}_HALL_NAME" Description="LOC_BUILDING_{STEM}_HALL_DESCRIPTION" Icon="BUILDING_{STEM}_HALL"/>
    <CivilizationTags CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" TagType="TAG_TRAIT_ECONOMIC"/>
    <CivilizationTags CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" TagType="TAG_TRAIT_CULTURAL"/>
    <CivilizationTags CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" TagType="TAG_APEX_AGE_{AGE_WORD}"/>
  </frontend>
  <frontend if="NEXT_CIV">
    <CivilizationUnlocks CivilizationDomain="{DOMAIN}" CivilizationType="{TYPE}" AgeDomain="StandardAges" AgeType="{NEXT_AGE}"
      Type="{NEXT_CIV}" Kind="KIND_CIVILIZATION" Name="LOC_{NEXT_CIV}_NAME" Description="LOC_{NEXT_CIV}_DESCRIPTION" Icon="{NEXT_CIV}"/>
  </frontend>
  <frontend if="PREVIOUS_CIV">
    <LeaderUnlocks LeaderType="LEADER_AUGUSTUS" AgeDomain="StandardAges" AgeType="{AGE}"
      Type="{TYPE}" Kind="KIND_CIVILIZATION" Name="LOC_{TYPE}_NAME" Description="LOC_{TYPE}_DESCRIPTION" Icon="{TYPE}"/>
    <CivilizationUnlocks CivilizationDomain="{PREVIOUS_DOMAIN}" CivilizationType="{PREVIOUS_CIV}" AgeDomain="StandardAges" AgeType="{AGE}"
      Type="{TYPE}" Kind="KIND_CIVILIZATION" Name="LOC_{TYPE}_NAME" Description="LOC_{TYPE}_DESCRIPTION" Icon="{TYPE}"/>
  </frontend>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <EnglishText Tag="LOC_{TYPE}_FULLNAME" Text="{TITLE}"/>
    <EnglishText Tag="LOC_{TYPE}_ADJECTIVE" Text="{TITLE}"/>
    <EnglishText Tag="LOC_{TYPE}_DESCRIPTION" Text="Herders and traders of the hills."/>
    <EnglishText Tag="LOC_{TYPE}_INTRO" Text="Your people have come down from the hills. Find them a home."/>
    <EnglishText Tag="LOC_{TYPE}_SUBTITLE" Text="A people of the hills"/>
    <EnglishText Tag="LOC_{TYPE}_TIP" Text="Settle beside Mountains to make the most of your Meeting Halls."/>
    <EnglishText Tag="LOC_{TYPE}_UNLOCKS" Text="Play as {TITLE}."/>
    <EnglishText Tag="LOC_{TYPE}_UNLOCKED_BY" Text="Play as Augustus or as {PREVIOUS_NAME}."/>
    <EnglishText Tag="LOC_TRAIT_{STEM}_ABILITY_NAME" Text="Summer Pastures"/>
    <!-- Text does not follow the data. When you change a figure, change it here too. -->
    <EnglishText Tag="LOC_TRAIT_{STEM}_ABILITY_DESCRIPTION" Text="+1 [icon:YIELD_FOOD] Food in every Settlement."/>
    <EnglishText Tag="LOC_UNIT_{STEM}_GUARD_NAME" Text="Hill Guard"/>
    <EnglishText Tag="LOC_UNIT_{STEM}_GUARD_DESCRIPTION" Text="A unique Infantry Unit with 3 Movement."/>
    <EnglishText Tag="LOC_BUILDING_{STEM}_HALL_NAME" Text="Meeting Hall"/>
    <EnglishText Tag="LOC_BUILDING_{STEM}_HALL_DESCRIPTION" Text="+1 [icon:YIELD_GOLD] Gold for each adjacent Mountain."/>
    <EnglishText Tag="LOC_TRADITION_{STEM}_FAIRS_NAME" Text="Autumn Fairs"/>
    <EnglishText Tag="LOC_TRADITION_{STEM}_FAIRS_DESCRIPTION" Text="+2 [icon:YIELD_GOLD] Gold in every Settlement."/>
    <EnglishText Tag="LOC_CIVIC_{STEM}_KINSHIP_NAME" Text="Kinship"/>
    <EnglishText Tag="LOC_CIVIC_{STEM}_KINSHIP_QUOTE" Text="One roof is warmer than two."/>
    <EnglishText Tag="LOC_CIVIC_{STEM}_MARKETS_NAME" Text="Drove Roads"/>
    <EnglishText Tag="LOC_CIVIC_{STEM}_MARKETS_QUOTE" Text="The herd knows the way to market."/>
    <EnglishText Tag="LOC_{TYPE}_QUOTE_AUTHOR" Text="Proverb"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_1" Text="Firsthold"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_2" Text="Greyford"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_3" Text="Highmoor"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_4" Text="Longwater"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_5" Text="Northgate"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_6" Text="Oakhollow"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_7" Text="Redcliff"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_8" Text="Saltmarsh"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_9" Text="Stonebridge"/>
    <EnglishText Tag="LOC_{TYPE}_CITY_10" Text="Westhaven"/>
  </text>
</Template>
