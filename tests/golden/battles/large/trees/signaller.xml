<!-- A soldier that signs the shared blackboards. The last write wins and a list keeps the first, so
     both depend on the order of events across ranges. -->
<root BTCPP_format="4">
  <BehaviorTree ID="signaller">
    <ReactiveSequence>
      <DeclareVariable key="global.first" type="agent" capacity="8"/>
      <SetBlackboard output_key="team.last" value="{self}"/>
      <ForceSuccess><ListPush list="{global.first}" value="{self}"/></ForceSuccess>
      <SubTree ID="soldier"/>
    </ReactiveSequence>
  </BehaviorTree>
</root>
