<!-- A soldier that also writes to the team's and the global blackboard. -->
<root BTCPP_format="4">
  <BehaviorTree ID="counter">
    <ReactiveSequence>
      <AddToBlackboard output_key="team.thoughts" value="1"/>
      <AddToBlackboard output_key="global.thoughts" value="3"/>
      <SubTree ID="soldier"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
