<?xml version="1.0" encoding="UTF-8"?>
<!-- The standard commander. It thinks once a second, from the top. A squad takes only the first
     order of each thought, so the earlier nodes have the first pick of the squads. -->
<root BTCPP_format="4">
  <BehaviorTree ID="standard">
    <Sequence>
      <KeepReserve share="0.2"/>
      <Engage name="meet those who come close" who="foot" radius="22"/>
      <ForceSuccess>
        <Sequence name="the lines have met">
          <IsEngaged share="0.12"/>
          <Flank who="horse"/>
          <Engage who="all" radius="70"/>
        </Sequence>
      </ForceSuccess>
      <Engage name="defend themselves" who="all" radius="10"/>
      <Fallback>
        <Sequence name="let the enemy come">
          <IsEnemyComing/>
          <FormLine/>
        </Sequence>
        <Sequence name="do not stand to be shot">
          <IsEngaged by="missiles" share="0.15"/>
          <Flank who="horse"/>
          <Engage who="all"/>
        </Sequence>
        <FormLine name="go to the enemy" advance="25"/>
        <Engage name="storm or search" who="all"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>
</root>
