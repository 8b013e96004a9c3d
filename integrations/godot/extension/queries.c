// What a client knows.

#include "client.h"
#include "records.h"
#include "scratch.h"

Variant Records(const phalanx_list* list, Variant (*record)(const void* item)) {
  Variant array = Empty(TYPE(ARRAY));
  for (size_t i = 0; i < list->count; ++i)
    Append(&array, record((const char*)list->items + i * list->item_size));
  return array;
}

#define LIST_METHOD(name, function, type, record)    \
  METHOD(name) {                                     \
    phalanx_list list = {.item_size = sizeof(type)}; \
    FILL(list, function(HandleOf(self), &list));     \
    return Records(&list, record);                   \
  }

#define STRUCT_METHOD(name, function, type, record)                                     \
  METHOD(name) {                                                                        \
    type out = {.size = sizeof out};                                                    \
    return Ok(function(HandleOf(self), &out)) ? record(&out) : Empty(TYPE(DICTIONARY)); \
  }

LIST_METHOD(GetActions, phalanx_get_actions, phalanx_action, ActionRecord)
LIST_METHOD(GetBanners, phalanx_get_banners, phalanx_banner, BannerRecord)
LIST_METHOD(GetBuffs, phalanx_get_buffs, phalanx_buff, BuffRecord)
LIST_METHOD(GetCues, phalanx_get_cues, phalanx_cue, CueRecord)
LIST_METHOD(GetEvents, phalanx_get_events, phalanx_event, EventRecord)
LIST_METHOD(GetGates, phalanx_get_gates, phalanx_gate, GateRecord)
LIST_METHOD(GetMarkers, phalanx_get_markers, phalanx_marker, MarkerRecord)
LIST_METHOD(GetPlayers, phalanx_get_players, phalanx_player, PlayerRecord)
LIST_METHOD(GetSquads, phalanx_get_squads, phalanx_squad, SquadRecord)
LIST_METHOD(GetStructures, phalanx_get_structures, phalanx_structure, StructureRecord)
LIST_METHOD(GetTeams, phalanx_get_teams, phalanx_team, TeamRecord)
STRUCT_METHOD(GetHero, phalanx_get_hero, phalanx_hero, HeroRecord)
STRUCT_METHOD(GetMap, phalanx_get_map, phalanx_map, MapRecord)
STRUCT_METHOD(GetMatch, phalanx_get_match, phalanx_match, MatchRecord)
STRUCT_METHOD(GetStanding, phalanx_get_standing, phalanx_standing, StandingRecord)
STRUCT_METHOD(GetReplayStanding, phalanx_replay_get_standing, phalanx_replay_standing,
              ReplayStandingRecord)

METHOD(GetGround) {
  phalanx_map map = {.size = sizeof map};
  const uint8_t* kinds = NULL;
  if (Ok(phalanx_get_map(HandleOf(self), &map))) Ok(phalanx_get_ground(HandleOf(self), &kinds));
  return Bytes(kinds, (size_t)map.columns * map.rows);
}

METHOD(GetHeight) {
  float at[3];
  ToPoint(args[0], at);
  float height = 0;
  Ok(phalanx_get_height(HandleOf(self), at[0], at[1], &height));
  return Float(height);
}

METHOD(GetResources) {
  phalanx_list list = {.item_size = sizeof(double)};
  FILL(list, phalanx_get_resources(HandleOf(self), &list));
  return Doubles(list.items, list.count);
}

METHOD(GetColumn) {
  phalanx_list list = {.item_size = sizeof(double)};
  FILL(list, phalanx_get_column(HandleOf(self), ToText(args[0]), ToIndex(args[1]), &list));
  return Doubles(list.items, list.count);
}

METHOD(GetCell) {
  phalanx_list list = {.item_size = sizeof(double)};
  FILL(list,
       phalanx_get_cell(HandleOf(self), ToText(args[0]), ToIndex(args[1]), ToText(args[2]), &list));
  return Doubles(list.items, list.count);
}

METHOD(GetName) {
  const char* name = "";
  Ok(phalanx_get_name(HandleOf(self), ToText(args[0]), ToIndex(args[1]), &name));
  return Text(name);
}

METHOD(Translate) {
  const char* text = ToText(args[0]);
  Ok(phalanx_translate(HandleOf(self), text, &text));
  return Text(text);
}

METHOD(GetFile) {
  const uint8_t* bytes = NULL;
  uint64_t size = 0;
  Ok(phalanx_get_file(HandleOf(self), ToText(args[0]), &bytes, &size));
  return Bytes(bytes, size);
}

const Method kQueryMethods[] = {
    {"get_actions", GetActions, TYPE(ARRAY), {{0}}},
    {"get_banners", GetBanners, TYPE(ARRAY), {{0}}},
    {"get_buffs", GetBuffs, TYPE(ARRAY), {{0}}},
    {"get_cues", GetCues, TYPE(ARRAY), {{0}}},
    {"get_events", GetEvents, TYPE(ARRAY), {{0}}},
    {"get_gates", GetGates, TYPE(ARRAY), {{0}}},
    {"get_markers", GetMarkers, TYPE(ARRAY), {{0}}},
    {"get_players", GetPlayers, TYPE(ARRAY), {{0}}},
    {"get_squads", GetSquads, TYPE(ARRAY), {{0}}},
    {"get_structures", GetStructures, TYPE(ARRAY), {{0}}},
    {"get_teams", GetTeams, TYPE(ARRAY), {{0}}},
    {"get_hero", GetHero, TYPE(DICTIONARY), {{0}}},
    {"get_map", GetMap, TYPE(DICTIONARY), {{0}}},
    {"get_match", GetMatch, TYPE(DICTIONARY), {{0}}},
    {"get_standing", GetStanding, TYPE(DICTIONARY), {{0}}},
    {"replay_get_standing", GetReplayStanding, TYPE(DICTIONARY), {{0}}},
    {"get_ground", GetGround, TYPE(PACKED_BYTE_ARRAY), {{0}}},
    {"get_height", GetHeight, TYPE(FLOAT), {{"point", TYPE(VECTOR3)}}},
    {"get_resources", GetResources, TYPE(PACKED_FLOAT64_ARRAY), {{0}}},
    {"get_column",
     GetColumn,
     TYPE(PACKED_FLOAT64_ARRAY),
     {{"column", TYPE(STRING)}, {"agent", TYPE(INT)}}},
    {"get_cell",
     GetCell,
     TYPE(PACKED_FLOAT64_ARRAY),
     {{"table", TYPE(STRING)}, {"row", TYPE(INT)}, {"column", TYPE(STRING)}}},
    {"get_name", GetName, TYPE(STRING), {{"table", TYPE(STRING)}, {"row", TYPE(INT)}}},
    {"translate", Translate, TYPE(STRING), {{"key", TYPE(STRING)}}},
    {"get_file", GetFile, TYPE(PACKED_BYTE_ARRAY), {{"path", TYPE(STRING)}}},
    {0}};
