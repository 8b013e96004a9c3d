using System;

namespace Phalanx
{
    /// <summary>A client that plays a replay as it is polled, and takes no orders.</summary>
    public sealed unsafe class Replay : Client
    {
        /// <summary>Opens a file. `build` is the folder with its art, which a replay does not hold.</summary>
        public Replay(string path, string build = null, ClientOptions options = null)
            : base(Open(path, default, build, options)) { }

        /// <summary>Opens a copy of the bytes.</summary>
        public Replay(ReadOnlySpan<byte> bytes, string build = null, ClientOptions options = null)
            : base(Open(null, bytes, build, options)) { }

        public void Seek(uint tick) => handle.Check(Native.phalanx_replay_seek(handle, tick));

        /// <summary>From 0, which pauses it, to 16.</summary>
        public void SetSpeed(float speed) => handle.Check(Native.phalanx_replay_set_speed(handle, speed));

        /// <summary>Shows what the player in a slot saw or, with Api.None, everything.</summary>
        public void SetFog(uint slot) => handle.Check(Native.phalanx_replay_set_fog(handle, slot));

        public ReplayStanding GetReplayStanding()
        {
            var standing = new ReplayStanding { Size = (uint)sizeof(ReplayStanding) };
            handle.Check(Native.phalanx_replay_get_standing(handle, &standing));
            return standing;
        }

        static ClientHandle Open(string path, ReadOnlySpan<byte> bytes, string build, ClientOptions options)
        {
            using var strings = new NativeStrings();
            var callbacks = new Callbacks();
            NativeOptions native = callbacks.Bind(options, strings);
            fixed (byte* first = &Spans.At(bytes))
            {
                var replay = new NativeReplay
                {
                    Size = (uint)sizeof(NativeReplay),
                    Path = strings.Add(path),
                    Bytes = first,
                    ByteCount = (ulong)bytes.Length,
                    Build = strings.Add(build),
                };
                Status status = Native.phalanx_replay_open(&replay, &native, out ClientHandle client);
                client.Adopt(callbacks, status);
                return client;
            }
        }
    }
}
