// What a game gives to make a client or a host. phalanx/client.h says what each member means.

using System;

namespace Phalanx
{
    public enum TokenAnswer { GiveUp = -1, AskAgain = 0, Written = 1 }

    public delegate TokenAnswer TokenSource(Span<byte> token);
    public delegate void DatagramSender(ReadOnlySpan<byte> datagram);
    public delegate void PeerSender(ulong peer, ReadOnlySpan<byte> datagram);

    /// <summary>Writes the next datagram from the host and returns its size, or 0 if there is none.</summary>
    public delegate int DatagramReceiver(Span<byte> datagram);

    /// <summary>The pieces of a tick. Run each once, on any threads, before the callback returns.</summary>
    public readonly unsafe struct Jobs
    {
        readonly IntPtr job, context;

        internal Jobs(int count, IntPtr job, IntPtr context) => (Count, this.job, this.context) = (count, job, context);

        public int Count { get; }

        public void Run(int index) =>
            ((delegate* unmanaged[Cdecl]<IntPtr, uint, void>)job)(context, (uint)Bounds.Check(index, Count));
    }

    public sealed class ClientOptions
    {
        public ClientFlags Flags;
        public string Events, Language, CacheFolder;
        public float Patience;
        public uint MostTicks;
        public TokenSource Token;
        public Action<Jobs> ParallelFor;
        public DatagramSender Send;
        public DatagramReceiver Receive;
        public Func<double> Clock;
        public Action<LogLevel, string> Log;
    }

    public sealed class HostOptions
    {
        public HostFlags Flags;
        public string Build, Scenario, Load, Record, Listen, PublicAddress;
        public ulong Seed;
        public uint MinPlayers;
        public PeerSender Send;
        public Action<Jobs> ParallelFor;
        public Action<LogLevel, string> Log;
    }

    public struct JoinRequest
    {
        public JoinFlags Flags;
        public string Name, Slot, Rejoin;
    }

    /// <summary>A remote client's admission. The token and the secret must travel by a private channel.</summary>
    public sealed class Grant
    {
        public uint Slot;
        public byte[] Token;
        public string Rejoin;
    }
}
