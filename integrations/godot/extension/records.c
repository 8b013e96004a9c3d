#include "records.h"

// These copy a member of `in` to `out`.
#define COPY(member)         \
  Put(&out, #member,         \
      _Generic(in->member,   \
          const char*: Text, \
          float: Float,      \
          double: Float,     \
          uint64_t: Bits,    \
          default: Index)(in->member))
#define COPY_POINT(member) Put(&out, #member, Point(in->member[0], in->member[1], in->member[2]))
#define COPY_FLAT(member) Put(&out, #member, Point(in->member[0], in->member[1], 0))

Variant Index(uint32_t value) { return Int(value == PHALANX_NONE ? -1 : (int64_t)value); }

static Variant Bits(uint64_t value) { return Int((int64_t)value); }

static Variant Indices(const uint32_t* values, uint32_t count) {
  Variant array = Empty(TYPE(PACKED_INT64_ARRAY));
  for (uint32_t i = 0; i < count; ++i) Append(&array, Index(values[i]));
  return array;
}

Variant Doubles(const double* values, uint32_t count) {
  Variant array = Empty(TYPE(PACKED_FLOAT64_ARRAY));
  for (uint32_t i = 0; i < count; ++i) Append(&array, Float(values[i]));
  return array;
}

Variant AgentRecord(const void* item) {
  const phalanx_agent* in = item;
  Variant out = InstanceRecord(&in->instance);
  COPY(level);
  COPY_FLAT(velocity);
  Put(&out, "clips", Indices(in->clips, 3));
  Put(&out, "times", Floats(in->times, 3));
  Put(&out, "weights", Floats(in->weights, 3));
  return out;
}

Variant ActionRecord(const void* item) {
  const phalanx_action* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(refusal);
  COPY(action);
  COPY(pending);
  COPY(done);
  COPY(cooldown);
  COPY(seconds_left);
  Put(&out, "price", Indices(in->price, 8));
  return out;
}

Variant BannerRecord(const void* item) {
  const phalanx_banner* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(id);
  COPY(squad);
  COPY(team);
  COPY(unit);
  COPY(count);
  COPY(morale);
  COPY(routing);
  COPY(order);
  COPY(stance);
  COPY(facing);
  COPY_FLAT(centre);
  return out;
}

Variant BuffRecord(const void* item) {
  const phalanx_buff* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(buff);
  COPY(stacks);
  COPY(seconds_left);
  return out;
}

Variant CueRecord(const void* item) {
  const phalanx_cue* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(text);
  COPY(began);
  COPY(kind);
  COPY_POINT(position);
  COPY(radius);
  COPY(id);
  return out;
}

Variant EventRecord(const void* item) {
  const phalanx_event* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(name);
  COPY(text);
  COPY(kind);
  COPY(tick);
  COPY(agent);
  COPY_POINT(position);
  Put(&out, "values", Doubles(in->values, in->value_count));
  return out;
}

Variant FigureRecord(const void* item) {
  const phalanx_figure* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(name);
  COPY(hash);
  COPY(vertex_count);
  COPY(frame_count);
  COPY(colours_width);
  COPY(colours_height);
  COPY(height);
  Put(&out, "low", Wrap(TYPE(VECTOR3), in->low));  // These two stay in the figure's own axes.
  Put(&out, "extent", Wrap(TYPE(VECTOR3), in->extent));
  return out;
}

Variant FrameRecord(const void* item) {
  const phalanx_frame* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(figure_count);
  COPY(seconds);
  COPY(figures_version);
  COPY(fog_version);
  COPY(fog_columns);
  COPY(fog_rows);
  COPY(fog_square);
  COPY(can_skip);
  COPY(subtitle);
  COPY_POINT(camera_from);
  COPY_POINT(camera_look);
  COPY(camera_fov);
  COPY(rain);
  COPY(snow);
  COPY(mist);
  COPY(darkness);
  COPY_FLAT(wind);
  Put(&out, "fade", Wrap(TYPE(COLOR), in->fade));
  return out;
}

Variant GateRecord(const void* item) {
  const phalanx_gate* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY_FLAT(from);
  COPY_FLAT(to);
  COPY(open);
  return out;
}

Variant HeroRecord(const void* item) {
  const phalanx_hero* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(agent);
  COPY(unit);
  COPY(steered);
  COPY_POINT(position);
  COPY(yaw);
  COPY(health);
  COPY(resource);
  Put(&out, "skills", Indices(in->skills, 6));
  Put(&out, "cooldowns", Floats(in->cooldowns, 6));
  return out;
}

Variant HostStandingRecord(const void* item) {
  const phalanx_host_standing* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(phase);
  COPY(error);
  COPY(hash);
  COPY(tick);
  COPY(winner);
  COPY(clients);
  COPY(port);
  return out;
}

Variant InstanceRecord(const void* item) {
  const phalanx_instance* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY_POINT(position);
  COPY(team);
  COPY(flags);
  COPY(agent);
  COPY(unit);
  Put(&out, "squad", Int(in->squad == UINT16_MAX ? -1 : in->squad));
  Put(&out, "yaw", Float(in->yaw * 360.0 / 65536));
  Put(&out, "health", Float(in->health / 255.0));
  Put(&out, "dissolve", Float(in->dissolve / 255.0));
  return out;
}

Variant MapRecord(const void* item) {
  const phalanx_map* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(version);
  COPY(columns);
  COPY(rows);
  COPY(cell_size);
  COPY(wall_height);
  const size_t cells = (size_t)in->columns * in->rows;
  Put(&out, "walls", Bytes(in->walls, cells));
  Put(&out, "heights", Floats(in->heights, cells));
  return out;
}

Variant MarkerRecord(const void* item) {
  const phalanx_marker* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(id);
  COPY(on_agent);
  COPY_POINT(position);
  return out;
}

Variant MatchRecord(const void* item) {
  const phalanx_match* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(ending);
  COPY(seconds_left);
  COPY(respawn_seconds);
  return out;
}

Variant PlayerRecord(const void* item) {
  const phalanx_player* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(name);
  COPY(slot);
  COPY(team);
  COPY(ready);
  COPY(connected);
  return out;
}

Variant ReplayStandingRecord(const void* item) {
  const phalanx_replay_standing* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(speed);
  COPY(hash);
  COPY(first_tick);
  COPY(last_tick);
  return out;
}

Variant SquadRecord(const void* item) {
  const phalanx_squad* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(squad);
  COPY(unit);
  COPY(alive);
  COPY(is_hero);
  COPY(fighting);
  COPY_FLAT(centre);
  COPY(morale);
  COPY(routing);
  COPY(order);
  COPY(stance);
  COPY(facing);
  COPY(formation);
  COPY_FLAT(destination);
  return out;
}

Variant StandingRecord(const void* item) {
  const phalanx_standing* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(state);
  COPY(error);
  COPY(lockstep);
  COPY(slot);
  COPY(team);
  COPY(winner);
  COPY(tick);
  COPY(tick_rate);
  COPY(art_missing);
  COPY(round_trip);
  COPY(bytes_received);
  COPY(hashes_checked);
  COPY(desyncs);
  COPY(corrections);
  COPY(phase);
  COPY(last_order);
  COPY(packs);
  COPY(packs_done);
  return out;
}

Variant StructureRecord(const void* item) {
  const phalanx_structure* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(id);
  COPY(type);
  COPY(team);
  COPY(flags);
  COPY_FLAT(from);
  COPY_FLAT(to);
  COPY(height);
  COPY(health);
  return out;
}

Variant TeamRecord(const void* item) {
  const phalanx_team* in = item;
  Variant out = Empty(TYPE(DICTIONARY));
  COPY(strength);
  COPY(alive);
  COPY(kills);
  COPY(losses);
  COPY(damage);
  Put(&out, "colour", Wrap(TYPE(COLOR), (float[]){in->colour[0], in->colour[1], in->colour[2], 1}));
  return out;
}
