<root BTCPP_format="4">
  <BehaviorTree ID="wary">
    <ReactiveSequence>
      <ForceSuccess><IsFlanked/></ForceSuccess>
      <ForceSuccess><IsUnderFire/></ForceSuccess>
      <ForceSuccess><HasStance stance="aggressive"/></ForceSuccess>
      <ForceSuccess><CompareFatigue is="above" value="50"/></ForceSuccess>
      <ForceSuccess><FindThreat target="{threat}"/></ForceSuccess>
      <SubTree ID="soldier"/>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="curious">
    <Sequence>
      <AddToBlackboard output_key="{thoughts}" value="1"/>
      <ForceSuccess>
        <Sequence>
          <CompareBlackboard variable="{thoughts}" is="below" value="4"/>
          <ForceSuccess><CompareStrength is="above" value="1"/></ForceSuccess>
          <OrderSquads who="horse" order="attack" point="70;100"/>
        </Sequence>
      </ForceSuccess>
      <SubTree ID="standard"/>
    </Sequence>
  </BehaviorTree>
</root>
