<root BTCPP_format="4">
  <BehaviorTree ID="skirmisher">
    <ReactiveFallback>
      <SubTree ID="garrison"/>
      <March/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="garrison">
    <ReactiveSequence>
      <FindTarget every="2"/>
      <AddToBlackboard output_key="team.supply" value="1"/>
      <Attack/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
