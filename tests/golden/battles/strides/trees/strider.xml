<root BTCPP_format="4">
  <BehaviorTree ID="strider">
    <Sequence>
      <FindTarget/>
      <SuspendMatching seconds="0.5"/>
      <Follow radius="2"/>
      <ForceSuccess><Cast slot="1"/></ForceSuccess>
      <Flee distance="8"/>
    </Sequence>
  </BehaviorTree>
</root>
