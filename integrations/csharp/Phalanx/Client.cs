// Connecting, playing and the lobby.

using System;

namespace Phalanx
{
    /// <summary>
    /// A player's or a watcher's end of a match. One thread at a time may use it. A list lasts until the method that
    /// gave it is called again, and whatever points into the library until the next poll, draw or seek, or Dispose.
    /// </summary>
    public unsafe partial class Client : IDisposable
    {
        const int MostArguments = 256;

        private protected readonly ClientHandle handle;
        readonly NativeStrings argumentNames = new NativeStrings();
        ListBuffer<PathPoint> path;
        ListBuffer<Player> players;

        internal Client(ClientHandle handle) => this.handle = handle;

        /// <summary>Makes a client, which connects as it is polled.</summary>
        public Client(ClientOptions options)
        {
            using var strings = new NativeStrings();
            var callbacks = new Callbacks();
            NativeOptions native = callbacks.Bind(options, strings);
            Status status = Native.phalanx_create(&native, out handle);
            handle.Adopt(callbacks, status);
        }

        /// <summary>Tells the server that it leaves.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Receives, simulates, predicts and sends. Call it every frame.</summary>
        public void Poll() => handle.Check(Native.phalanx_poll(handle));

        public void GiveToken(ReadOnlySpan<byte> token)
        {
            if (token.Length != Api.TokenBytes)
                throw new ArgumentException($"a token has {Api.TokenBytes} bytes, not {token.Length}", nameof(token));
            fixed (byte* first = &Spans.At(token)) handle.Check(Native.phalanx_give_token(handle, first));
        }

        public void RefuseToken(string reason) => handle.Check(Native.phalanx_refuse_token(handle, reason));

        public Standing GetStanding()
        {
            var standing = new Standing { Size = (uint)sizeof(Standing) };
            handle.Check(Native.phalanx_get_standing(handle, &standing));
            return standing;
        }

        public void Look(Float2 centre, float radius) =>
            handle.Check(Native.phalanx_look(handle, centre.X, centre.Y, radius));

        /// <summary>Sends a command, as in Order("move", ("squad", 0), ("x", 40), ("y", 25)).</summary>
        public void Order(string command, params (string Name, double Value)[] arguments) =>
            Order(command, arguments, null);

        /// <summary>The same with no allocation, and with a command's text or null.</summary>
        public void Order(string command, ReadOnlySpan<(string Name, double Value)> arguments, string text)
        {
            if (arguments.Length > MostArguments) throw new ArgumentException("there are too many", nameof(arguments));
            NativeArgument* native = stackalloc NativeArgument[arguments.Length];
            using (argumentNames)
            {
                for (int i = 0; i < arguments.Length; ++i)
                {
                    (string name, double value) = Spans.At(arguments, i);
                    native[i] = new NativeArgument { Name = argumentNames.Add(name), Value = value };
                }
                handle.Check(Native.phalanx_order(handle, command, native, (uint)arguments.Length, text));
            }
        }

        public void Steer(HeroInput input)
        {
            input.Size = (uint)sizeof(HeroInput);
            handle.Check(Native.phalanx_steer(handle, &input));
        }

        /// <summary>Where the hero would go if it used a skill, from 1, now.</summary>
        public ReadOnlySpan<PathPoint> PreviewSkill(uint skill, Float2 aim) => path.Fill(
            handle, (skill, aim), static (c, a, list) => Native.phalanx_preview_skill(c, a.skill, a.aim.X, a.aim.Y, list));

        public void SetReady(bool ready) => handle.Check(Native.phalanx_set_ready(handle, ready ? 1u : 0u));

        public ReadOnlySpan<Player> GetPlayers() =>
            players.Fill(handle, 0, static (c, _, list) => Native.phalanx_get_players(c, list));

        public void Say(Audience audience, string text) => handle.Check(Native.phalanx_say(handle, audience, text));

        public void Ping(Audience audience, Float2 point) =>
            handle.Check(Native.phalanx_ping(handle, audience, point.X, point.Y));
    }
}
