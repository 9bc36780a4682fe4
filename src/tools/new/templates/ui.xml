<Template>
  <text>
    <EnglishText Tag="LOC_{TYPE}_NAME" Text="{TITLE}"/>
    <!-- The script puts the turn in place of the placeholder. -->
    <EnglishText Tag="LOC_{TYPE}_MESSAGE" Text="It is turn {1_Turn}."/>
  </text>
</Template>
