using System;

namespace Phalanx
{
    /// <summary>A match in this process. One thread at a time may use it. Its clients may outlive it.</summary>
    public sealed unsafe class Host : IDisposable
    {
        readonly HostHandle handle;

        public Host(HostOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            using var strings = new NativeStrings();
            var callbacks = new Callbacks();
            NativeHostOptions native = callbacks.Bind(options, strings);
            Status status = Native.phalanx_host_create(&native, out handle);
            handle.Adopt(callbacks, status);
        }

        /// <summary>Stops the match, and completes its replay.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Lets a frame's time pass. Call it every frame, also in a lobby or a pause.</summary>
        public void Run(double seconds) => handle.Check(Native.phalanx_host_run(handle, seconds));

        public void Step(uint ticks = 1) => handle.Check(Native.phalanx_host_step(handle, ticks));

        public void SetSpeed(float speed) => handle.Check(Native.phalanx_host_set_speed(handle, speed));

        public void SetPaused(bool paused) => handle.Check(Native.phalanx_host_set_paused(handle, paused ? 1u : 0u));

        public void Stop() => handle.Check(Native.phalanx_host_stop(handle));

        public void Save(string path, bool replace = false) =>
            handle.Check(Native.phalanx_host_save(handle, path, replace ? HostFlags.Replace : 0));

        public HostStanding GetStanding()
        {
            var standing = new HostStanding { Size = (uint)sizeof(HostStanding) };
            handle.Check(Native.phalanx_host_get_standing(handle, &standing));
            return standing;
        }

        /// <summary>Makes a trusted client in this process.</summary>
        public Client Join(JoinRequest request = default, ClientOptions options = null)
        {
            if (handle.IsClosed) throw new ObjectDisposedException(nameof(Host));
            using var strings = new NativeStrings();
            var callbacks = new Callbacks();
            NativeJoin join = ToNative(request, strings);
            NativeOptions native = callbacks.Bind(options, strings);
            Status status = Native.phalanx_host_join(handle, &join, &native, out ClientHandle client);
            client.Adopt(callbacks, status);
            return new Client(client);
        }

        /// <summary>Admits a client on another machine.</summary>
        public Grant Admit(JoinRequest request = default)
        {
            using var strings = new NativeStrings();
            NativeJoin join = ToNative(request, strings);
            var grant = new NativeGrant { Size = (uint)sizeof(NativeGrant) };
            handle.Check(Native.phalanx_host_admit(handle, &join, &grant));
            var copy = new Grant
            {
                Slot = grant.Slot,
                Token = Spans.Of(grant.Token, Api.TokenBytes).ToArray(),
                Rejoin = grant.Rejoin.ToString(),
            };
            GC.KeepAlive(handle);
            return copy;
        }

        /// <summary>Hands over a datagram that the game's transport has brought.</summary>
        public void Receive(ulong peer, ReadOnlySpan<byte> datagram)
        {
            if (datagram.IsEmpty) return; // It would be pinned as null, and holds no packet.
            fixed (byte* first = &Spans.At(datagram))
                handle.Check(Native.phalanx_host_receive(handle, peer, first, (uint)datagram.Length));
        }

        static NativeJoin ToNative(JoinRequest request, NativeStrings strings) => new NativeJoin
        {
            Size = (uint)sizeof(NativeJoin),
            Flags = request.Flags,
            Name = strings.Add(request.Name),
            Slot = strings.Add(request.Slot),
            Rejoin = strings.Add(request.Rejoin),
        };
    }
}
