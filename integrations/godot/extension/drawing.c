// A frame's picture, in the forms that Godot uploads with no loop in GDScript; and picking.

#include <math.h>
#include <string.h>

#include "client.h"
#include "records.h"
#include "scratch.h"
#include "sprites.h"

// The arguments are a view-projection from Godot's axes, the eye, and the three distances.
METHOD(Draw) {
  Client* client = self;
  phalanx_lens lens = {.size = sizeof lens};
  float matrix[16];
  Unwrap(TYPE(PROJECTION), args[0], matrix);
  for (int row = 0; row < 4; ++row) {
    lens.view_projection[row] = matrix[row];
    lens.view_projection[4 + row] = -matrix[8 + row];
    lens.view_projection[8 + row] = matrix[4 + row];
    lens.view_projection[12 + row] = matrix[12 + row];
  }
  ToPoint(args[1], lens.eye);
  lens.near_distance = ToFloat(args[2]);
  lens.middle_distance = ToFloat(args[3]);
  lens.far_distance = ToFloat(args[4]);
  client->frame = (phalanx_frame){.size = sizeof client->frame};
  if (!Ok(phalanx_draw(client->handle, &lens, &client->frame))) return Empty(TYPE(DICTIONARY));
  return FrameRecord(&client->frame);
}

METHOD(GetFog) {
  const phalanx_frame* frame = &((Client*)self)->frame;
  return Bytes(frame->fog, (size_t)frame->fog_columns * frame->fog_rows);
}

static phalanx_list BatchesOf(void* self) {
  phalanx_list list = {.item_size = sizeof(phalanx_batch)};
  FILL(list, phalanx_get_batches(HandleOf(self), &list));
  return list;
}

// A Vector3i for each: its figure, level and count.
METHOD(GetBatches) {
  const phalanx_list list = BatchesOf(self);
  const phalanx_batch* batches = list.items;
  Variant array = Empty(TYPE(ARRAY));
  for (uint32_t i = 0; i < list.count; ++i) {
    const uint32_t numbers[] = {batches[i].figure, batches[i].level, batches[i].count};
    Append(&array, Wrap(TYPE(VECTOR3I), numbers));
  }
  return array;
}

// Writes the batches' instances end to end into an image's bytes. The agents in the second argument
// get a flag of the add-on's own, which its shaders read as "a node draws this one".
METHOD(CopyInstances) {
  enum { kReplaced = 128 };
  const phalanx_list list = BatchesOf(self);
  const phalanx_batch* batches = list.items;
  size_t total = 0;
  for (uint32_t i = 0; i < list.count; ++i) total += batches[i].count;
  if (total == 0) return Bool(true);
  const Variant class_name = Text("Image");
  const Variant is_image = Call(args[0], "is_class", &class_name);
  Drop(class_name);
  if (!ToBool(&is_image) ||
      (size_t)CallForInt(args[0], "get_data_size") < total * sizeof(phalanx_instance))
    return Refuse("the instances need an Image with 44 bytes for each");

  GDExtensionObjectPtr image;
  Unwrap(TYPE(OBJECT), args[0], (void*)&image);
  phalanx_instance* instances = (phalanx_instance*)godot.image_ptrw(image);
  phalanx_instance* end = instances;
  for (uint32_t i = 0; i < list.count; end += batches[i++].count)
    memcpy(end, batches[i].instances, batches[i].count * sizeof *end);
  for (int64_t i = CallForInt(args[1], "size"); i-- > 0;) {
    const Variant item = At(args[1], Int(i));
    const uint32_t agent = ToIndex(&item);
    Drop(item);
    phalanx_instance* found = instances;
    while (found != end && found->agent != agent) ++found;
    if (found != end) found->flags |= kReplaced;
  }
  return Bool(true);
}

METHOD(GetFigure) {
  phalanx_figure figure = {.size = sizeof figure};
  if (!Ok(phalanx_get_figure(HandleOf(self), ToIndex(args[0]), &figure)))
    return Empty(TYPE(DICTIONARY));
  Variant out = FigureRecord(&figure);
  Put(&out, "vertices", Bytes(figure.vertices, figure.vertex_count * sizeof(phalanx_vertex)));
  Put(&out, "texels", Bytes(figure.texels, (size_t)figure.vertex_count * figure.frame_count * 8));
  Put(&out, "colours",
      Bytes(figure.colours, (size_t)figure.colours_width * figure.colours_height * 4));
  Variant levels = Empty(TYPE(ARRAY));
  for (int level = PHALANX_SPRITE; level <= PHALANX_NEAR; ++level) {
    Append(&levels, Bytes(figure.indices + figure.first_index[level],
                          figure.index_count[level] * sizeof(uint32_t)));
  }
  Put(&out, "indices", levels);
  const SpriteSheet sheet = PaintSprites(&figure);
  Put(&out, "sprites", Bytes(sheet.pixels, (size_t)kSheetWidth * kSheetHeight * 4));
  Put(&out, "sprite_centre", Float(sheet.centre));
  Put(&out, "sprite_side", Float(sheet.side));
  return out;
}

// It is 0 for a pawn, and -1 if there is no such figure.
METHOD(GetFigureHash) {
  phalanx_figure figure = {.size = sizeof figure};
  const bool exists = Ok(phalanx_get_figure(HandleOf(self), ToIndex(args[0]), &figure));
  return Int(exists ? (int64_t)figure.hash : -1);
}

// A MultiMesh's buffer for one row of "projectiles": transforms whose +X is the way of flight.
METHOD(GetProjectiles) {
  phalanx_list list = {.item_size = sizeof(phalanx_projectile)};
  FILL(list, phalanx_get_projectiles(HandleOf(self), &list));
  const phalanx_projectile* projectiles = list.items;
  const uint32_t row = ToIndex(args[0]);
  float* buffer = Scratch((size_t)list.count * 12 * sizeof(float));
  size_t count = 0;
  for (uint32_t i = 0; i < list.count; ++i) {
    if (projectiles[i].projectile != row) continue;
    const float* at = projectiles[i].position;
    const float* way = projectiles[i].velocity;
    const float flat = sqrtf(way[0] * way[0] + way[1] * way[1]);
    const float speed = sqrtf(flat * flat + way[2] * way[2]);
    const float east = flat > 0 ? way[0] / flat : 1;
    const float north = flat > 0 ? way[1] / flat : 0;
    const float level = speed > 0 ? flat / speed : 1;
    const float rise = speed > 0 ? way[2] / speed : 0;
    const float rows[3][4] = {{east * level, -east * rise, north, at[0]},
                              {rise, level, 0, at[2]},
                              {-north * level, north * rise, east, -at[1]}};
    memcpy(buffer + count, rows, sizeof rows);
    count += 12;
  }
  return Floats(buffer, count);
}

METHOD(GetAgent) {
  phalanx_agent agent = {.size = sizeof agent};
  const bool is_drawn = Ok(phalanx_get_agent(HandleOf(self), ToIndex(args[0]), &agent));
  return is_drawn ? AgentRecord(&agent) : Empty(TYPE(DICTIONARY));
}

METHOD(GetAgents) {
  phalanx_list list = {.item_size = sizeof(phalanx_agent)};
  FILL(list, phalanx_get_agents(HandleOf(self), ToIndex(args[0]), &list));
  return Records(&list, AgentRecord);
}

// It has `ground` and `instance` only if the ray meets them.
METHOD(PickRay) {
  float origin[3];
  float direction[3];
  ToPoint(args[0], origin);
  ToPoint(args[1], direction);
  phalanx_pick pick = {.size = sizeof pick};
  Variant out = Empty(TYPE(DICTIONARY));
  if (!Ok(phalanx_pick_ray(HandleOf(self), origin, direction, &pick))) return out;
  if (pick.hits_ground) Put(&out, "ground", Point(pick.ground[0], pick.ground[1], pick.ground[2]));
  if (pick.instance.agent != PHALANX_NONE) Put(&out, "instance", InstanceRecord(&pick.instance));
  return out;
}

// The numbers of a team's squads that have a member in a box, rising. A record for each agent would
// be too slow for a drag over an army.
METHOD(PickSquads) {
  float box[4];
  Unwrap(TYPE(RECT2), args[0], box);
  phalanx_list list = {.item_size = sizeof(phalanx_instance)};
  FILL(list,
       phalanx_pick_box(HandleOf(self), box[0], box[1], box[0] + box[2], box[1] + box[3], &list));
  const phalanx_instance* instances = list.items;
  const uint32_t team = ToIndex(args[1]);
  bool* is_picked = Scratch(UINT16_MAX + 1);
  for (uint32_t i = 0; i < list.count; ++i)
    is_picked[instances[i].squad] |= instances[i].team == team;
  Variant squads = Empty(TYPE(PACKED_INT32_ARRAY));
  for (int squad = 0; squad < UINT16_MAX; ++squad) {
    if (is_picked[squad]) Append(&squads, Int(squad));
  }
  return squads;
}

const Method kDrawingMethods[] = {
    {"draw",
     Draw,
     TYPE(DICTIONARY),
     {{"view_projection", TYPE(PROJECTION)},
      {"eye", TYPE(VECTOR3)},
      {"near_distance", TYPE(FLOAT)},
      {"middle_distance", TYPE(FLOAT)},
      {"far_distance", TYPE(FLOAT)}}},
    {"get_fog", GetFog, TYPE(PACKED_BYTE_ARRAY), {{0}}},
    {"get_batches", GetBatches, TYPE(ARRAY), {{0}}},
    {"copy_instances",
     CopyInstances,
     TYPE(BOOL),
     {{"image", TYPE(OBJECT)}, {"replaced", TYPE(PACKED_INT64_ARRAY)}}},
    {"get_figure", GetFigure, TYPE(DICTIONARY), {{"index", TYPE(INT)}}},
    {"get_figure_hash", GetFigureHash, TYPE(INT), {{"index", TYPE(INT)}}},
    {"get_projectiles", GetProjectiles, TYPE(PACKED_FLOAT32_ARRAY), {{"row", TYPE(INT)}}},
    {"get_agent", GetAgent, TYPE(DICTIONARY), {{"id", TYPE(INT)}}},
    {"get_agents", GetAgents, TYPE(ARRAY), {{"level", TYPE(INT)}}},
    {"pick_ray",
     PickRay,
     TYPE(DICTIONARY),
     {{"origin", TYPE(VECTOR3)}, {"direction", TYPE(VECTOR3)}}},
    {"pick_squads",
     PickSquads,
     TYPE(PACKED_INT32_ARRAY),
     {{"box", TYPE(RECT2)}, {"team", TYPE(INT)}}},
    {0}};
