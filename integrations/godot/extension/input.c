// What a player sends: orders, the hero's input, the lobby and chat.

#include "client.h"
#include "scratch.h"

METHOD(Look) {
  float at[3];
  ToPoint(args[0], at);
  return Outcome(phalanx_look(HandleOf(self), at[0], at[1], ToFloat(args[1])));
}

// An argument that is a String is the command's text.
METHOD(Order) {
  const Variant keys = Call(args[1], "keys", NULL);
  const int64_t key_count = CallForInt(&keys, "size");
  phalanx_argument* arguments = Scratch((size_t)key_count * sizeof *arguments);
  uint32_t count = 0;
  const char* text = NULL;
  bool is_valid = true;
  for (int64_t i = 0; i < key_count; ++i) {
    const Variant key = At(&keys, Int(i));
    const char* name = ToText(&key);
    const Variant value = At(args[1], key);
    const GDExtensionVariantType type = godot.variant_get_type(&value);
    if (type == TYPE(STRING)) {
      text = ToText(&value);
    } else {
      is_valid &= type == TYPE(BOOL) || type == TYPE(INT) || type == TYPE(FLOAT);
      arguments[count].name = name;
      Unwrap(TYPE(FLOAT), &value, &arguments[count++].value);
    }
    Drop(value);
  }
  Drop(keys);
  if (!is_valid) return Refuse("an order's argument must be a number, a bool or a String");
  return Outcome(phalanx_order(HandleOf(self), ToText(args[0]), arguments, count, text));
}

METHOD(Steer) {
  float direction[3];
  float aim[3];
  ToPoint(args[0], direction);
  ToPoint(args[2], aim);
  const phalanx_input input = {.size = sizeof input,
                               .buttons = ToIndex(args[1]),
                               .direction = {direction[0], direction[1]},
                               .aim = {aim[0], aim[1]},
                               .face_aim = ToBool(args[3])};
  return Outcome(phalanx_steer(HandleOf(self), &input));
}

METHOD(SetReady) { return Outcome(phalanx_set_ready(HandleOf(self), ToBool(args[0]))); }
METHOD(Say) { return Outcome(phalanx_say(HandleOf(self), ToIndex(args[0]), ToText(args[1]))); }
METHOD(Skip) { return Outcome(phalanx_skip(HandleOf(self))); }

METHOD(Ping) {
  float at[3];
  ToPoint(args[1], at);
  return Outcome(phalanx_ping(HandleOf(self), ToIndex(args[0]), at[0], at[1]));
}

const Method kInputMethods[] = {
    {"look", Look, TYPE(BOOL), {{"centre", TYPE(VECTOR3)}, {"radius", TYPE(FLOAT)}}},
    {"order", Order, TYPE(BOOL), {{"command", TYPE(STRING)}, {"arguments", TYPE(DICTIONARY)}}},
    {"steer",
     Steer,
     TYPE(BOOL),
     {{"direction", TYPE(VECTOR3)},
      {"buttons", TYPE(INT)},
      {"aim", TYPE(VECTOR3)},
      {"face_aim", TYPE(BOOL)}}},
    {"set_ready", SetReady, TYPE(BOOL), {{"ready", TYPE(BOOL)}}},
    {"say", Say, TYPE(BOOL), {{"audience", TYPE(INT)}, {"text", TYPE(STRING)}}},
    {"ping", Ping, TYPE(BOOL), {{"audience", TYPE(INT)}, {"point", TYPE(VECTOR3)}}},
    {"skip", Skip, TYPE(BOOL), {{0}}},
    {0}};
