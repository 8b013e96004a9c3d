#include "launch/game.h"
#include "launch/scenario_options.h"
#include "net/netcode_server.h"
#include "phalanx/programs.h"
#include "program/threads.h"
#include "server/health_probe.h"
#include "server/serve.h"

namespace phalanx {

int RunServer(const Registry& registry, int argc, const char* const* argv, const char* content) {
  ServerOptions options;
  CommandLine line("phalanx-server", "Hosts a battle for lockstep and streamed clients.");
  line.Text(
      {"SCENARIO"}, options.scenario.name,
      "A .toml file, a built pack or a standard scenario; with none it waits for a matchmaker");
  line.Text({"--listen", "HOST:PORT"}, options.listen,
            "The UDP address to bind (default 127.0.0.1:7777; port 0 takes a free one)");
  line.Texts({"--public-address", "HOST:PORT"}, options.public_addresses,
             "The UDP address that clients reach, if it is not the bound one; may be repeated");
  line.Text({"--http", "HOST:PORT"}, options.http,
            "The HTTP address to bind (default 127.0.0.1:7780)");
  line.Text({"--tls-cert", "FILE"}, options.tls_certificate,
            "Serve HTTPS with this PEM certificate chain");
  line.Text({"--tls-key", "FILE"}, options.tls_key, "The certificate's PEM private key");
  line.Text({"--key-file", "FILE"}, options.key_file,
            "The server's secrets (default: phalanx-server.key, made if it is missing)");
  line.Flag("--open", options.open, "Let anyone join without the admin token");
  line.Flag("--lan", options.lan,
            "Listen on the local network, open joining and wait for two players");
  line.Text({"--record", "FILE"}, options.record,
            "Where to record (default: a new file under replays/)");
  line.Flag("--force", options.force, "Overwrite the --record file");
  line.Flag("--resume", options.resume,
            "Continue the unfinished --record file; with none, start as usual");
  line.Number({"--client-timeout", "SECONDS"}, options.client_timeout, 1, 600,
              "The silence after which either side gives a connection up (default 10)");
  line.Number({"--seed", "N"}, options.seed, 0, UINT64_MAX,
              "The match seed (default: the scenario's, or a random one)");
  line.Number({"--agents", "N"}, options.scenario.agents, 1, kMaxAgents,
              "Scale the armies and the ground to this many agents");
  AddModOption(line, options.scenario.mods);
  AddSetOption(line, options.scenario.overrides);
  line.Number({"--ticks", "N"}, options.ticks, 0, UINT32_MAX - 1, "Stop after this many ticks");
  line.Number({"--threads", "N"}, options.threads, 1, kMaxThreads,
              "Threads for the simulation (default: one for each core)");
  line.Number({"--stream-threads", "N"}, options.stream_threads, 1, kMaxThreads,
              "Threads that make streams (default: one for every two cores)");
  line.Number({"--max-clients", "N"}, options.max_clients, 1, kMaxClients,
              "The most clients at once, relays included (default 1024)");
  line.Text({"--relay", "URL"}, options.relay,
            "Follow the match at that server or relay, and serve spectators");
  line.Text({"--standby", "URL"}, options.standby,
            "Copy that origin's journal to --record, ready to take its match over");
  line.Number({"--delay", "SECONDS"}, options.delay_seconds, 0, 3600,
              "As a relay, show the match this much later");
  line.Number({"--min-players", "N"}, options.min_players, 0, kMaxClients,
              "Wait in the lobby until this many clients have loaded");
  line.Flag("--wait-for-ready", options.wait_for_ready,
            "Also wait there until every connected player is ready");
  line.Number({"--lobby-seconds", "N"}, options.lobby_seconds, 0, 86'400,
              "Begin without them after this long (default: never; 60 for a roster)");
  line.Number(
      {"--linger", "N"}, options.linger_seconds, 0, 86'400,
      "Seconds to serve the result before exiting (default 0; 60 for a matchmaker's match)");
  line.Flag("--repeat", options.repeat, "After a match, play another or go back to idle");
  line.Number({"--update-hz", "N"}, options.update_hz, 1, 60,
              "Updates a second for streamed clients (default 10)");
  line.Number({"--stream-kbit", "N"}, options.stream_kbit_s, 16, 100'000,
              "Each streamed client's budget in kbit/s (default 4000)");
  line.Flag("--json", options.json, "Print the result as one JSON object");
  line.Flag("--log-json", options.log_json, "Log one JSON object a line");
  line.Flag("--probe", options.probe,
            "Only ask the server with these options for /healthz; exit 0 or 1");
  line.Flag("--probe-ready", options.probe_ready, "The same for /readyz");
  line.AlsoFromEnvironment();
  // The baker reads PHALANX_RULES itself, as the variable does not apply to builds.
  AddRulesOption(line, options.scenario.rules);
  line.Examples(
      {"phalanx-server skirmish", "phalanx-server skirmish --lan",
       "phalanx-server field --agents 20000 --min-players 4 --record field.phr",
       ("phalanx-server --key-file server.key --listen 0.0.0.0:7777 --public-address "
        "203.0.113.7:7777"),
       "phalanx-server --relay http://origin:7780 --key-file server.key --delay 120 --open"});
  line.Does([&] {
    return options.probe || options.probe_ready ? ProbeHealth(options) : Serve(options, registry);
  });
  return RunGame(line, registry, content, argc, argv);
}

}  // namespace phalanx
