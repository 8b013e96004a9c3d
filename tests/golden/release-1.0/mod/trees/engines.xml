<root BTCPP_format="4">
  <BehaviorTree ID="commander">
    <ReactiveSequence>
      <AddToBlackboard output_key="team.morale" value="1"/>
      <ReactiveFallback>
        <ReactiveSequence>
          <FindTarget/>
          <Attack/>
        </ReactiveSequence>
        <March/>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>

  <BehaviorTree ID="standard">
    <ReactiveFallback>
      <SubTree ID="rout"/>
      <ReactiveSequence>
        <FindTarget every="2"/>
        <SetBlackboard output_key="stance" value="{target}"/>
        <Attack target="{stance}"/>
      </ReactiveSequence>
      <March/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
