using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Phalanx
{
    /// <summary>IL2CPP finds the methods that native code may call by this attribute's name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }

    /// <summary>
    /// The game's delegates for one client or host. IL2CPP can give native code only static methods, so these find the
    /// object through the `user` pointer. An exception may not unwind through the library: it is kept, and thrown
    /// when the library's call has returned.
    /// </summary>
    sealed unsafe class Callbacks
    {
        delegate TokenAnswer TokenCall(IntPtr user, byte* token);
        delegate void ParallelForCall(IntPtr user, uint count, IntPtr job, IntPtr context);
        delegate void SendCall(IntPtr user, byte* datagram, uint size);
        delegate void SendToPeerCall(IntPtr user, ulong peer, byte* datagram, uint size);
        delegate uint ReceiveCall(IntPtr user, byte* datagram, uint capacity);
        delegate double ClockCall(IntPtr user);
        delegate void LogCall(IntPtr user, LogLevel level, byte* line);

        // A function pointer lasts only as long as its delegate.
        static readonly TokenCall TokenThunk = OnToken;
        static readonly ParallelForCall ParallelForThunk = OnParallelFor;
        static readonly SendCall SendThunk = OnSend;
        static readonly SendToPeerCall SendToPeerThunk = OnSendToPeer;
        static readonly ReceiveCall ReceiveThunk = OnReceive;
        static readonly ClockCall ClockThunk = OnClock;
        static readonly LogCall LogThunk = OnLog;

        TokenSource token;
        Action<Jobs> parallelFor;
        DatagramSender send;
        PeerSender sendToPeer;
        DatagramReceiver receive;
        Func<double> clock;
        Action<LogLevel, string> log;
        double lastTime;
        Exception thrown;
        GCHandle self;

        public Callbacks() => self = GCHandle.Alloc(this);

        /// <summary>For when the library can call back no more.</summary>
        public void Free() => self.Free();

        public NativeOptions Bind(ClientOptions options, NativeStrings strings)
        {
            options ??= new ClientOptions();
            (token, parallelFor, send) = (options.Token, options.ParallelFor, options.Send);
            (receive, clock, log) = (options.Receive, options.Clock, options.Log);
            return new NativeOptions
            {
                Size = (uint)sizeof(NativeOptions),
                Flags = options.Flags,
                User = GCHandle.ToIntPtr(self),
                Token = PointerIf(token, TokenThunk),
                ParallelFor = PointerIf(parallelFor, ParallelForThunk),
                Events = strings.Add(options.Events),
                Language = strings.Add(options.Language),
                CacheFolder = strings.Add(options.CacheFolder),
                Patience = options.Patience,
                MostTicks = options.MostTicks,
                Send = PointerIf(send, SendThunk),
                Receive = PointerIf(receive, ReceiveThunk),
                Clock = PointerIf(clock, ClockThunk),
                Log = PointerIf(log, LogThunk),
            };
        }

        public NativeHostOptions Bind(HostOptions options, NativeStrings strings)
        {
            (sendToPeer, parallelFor, log) = (options.Send, options.ParallelFor, options.Log);
            return new NativeHostOptions
            {
                Size = (uint)sizeof(NativeHostOptions),
                Flags = options.Flags,
                User = GCHandle.ToIntPtr(self),
                Build = strings.Add(options.Build),
                Scenario = strings.Add(options.Scenario),
                Load = strings.Add(options.Load),
                Seed = options.Seed,
                Record = strings.Add(options.Record),
                Listen = strings.Add(options.Listen),
                PublicAddress = strings.Add(options.PublicAddress),
                Send = PointerIf(sendToPeer, SendToPeerThunk),
                ParallelFor = PointerIf(parallelFor, ParallelForThunk),
                Log = PointerIf(log, LogThunk),
                MinPlayers = options.MinPlayers,
            };
        }

        /// <summary>Throws what a callback threw during the call that gave this status, or else its error.</summary>
        public void Check(Status status)
        {
            if (thrown != null) ExceptionDispatchInfo.Capture(Interlocked.Exchange(ref thrown, null)).Throw();
            if (status != Status.Ok) throw new PhalanxException(status);
        }

        static IntPtr PointerIf<T>(Delegate given, T thunk) =>
            given == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(thunk);

        static Callbacks Of(IntPtr user) => (Callbacks)GCHandle.FromIntPtr(user).Target;

        static void Keep(IntPtr user, Exception error) => Interlocked.CompareExchange(ref Of(user).thrown, error, null);

        [MonoPInvokeCallback(typeof(TokenCall))]
        static TokenAnswer OnToken(IntPtr user, byte* token)
        {
            try { return Of(user).token(new Span<byte>(token, Api.TokenBytes)); }
            catch (Exception error) { Keep(user, error); }
            return TokenAnswer.GiveUp;
        }

        [MonoPInvokeCallback(typeof(ParallelForCall))]
        static void OnParallelFor(IntPtr user, uint count, IntPtr job, IntPtr context)
        {
            try { Of(user).parallelFor(new Jobs((int)count, job, context)); }
            catch (Exception error) { Keep(user, error); }
        }

        [MonoPInvokeCallback(typeof(SendCall))]
        static void OnSend(IntPtr user, byte* datagram, uint size)
        {
            try { Of(user).send(Spans.Of(datagram, size)); }
            catch (Exception error) { Keep(user, error); }
        }

        [MonoPInvokeCallback(typeof(SendToPeerCall))]
        static void OnSendToPeer(IntPtr user, ulong peer, byte* datagram, uint size)
        {
            try { Of(user).sendToPeer(peer, Spans.Of(datagram, size)); }
            catch (Exception error) { Keep(user, error); }
        }

        [MonoPInvokeCallback(typeof(ReceiveCall))]
        static uint OnReceive(IntPtr user, byte* datagram, uint capacity)
        {
            try { return checked((uint)Of(user).receive(new Span<byte>(datagram, (int)capacity))); }
            catch (Exception error) { Keep(user, error); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(ClockCall))]
        static double OnClock(IntPtr user)
        {
            Callbacks callbacks = Of(user);
            try { callbacks.lastTime = callbacks.clock(); }
            catch (Exception error) { Keep(user, error); }
            return callbacks.lastTime;
        }

        [MonoPInvokeCallback(typeof(LogCall))]
        static void OnLog(IntPtr user, LogLevel level, byte* line)
        {
            try { Of(user).log(level, new Utf8Text(line).ToString()); }
            catch (Exception error) { Keep(user, error); }
        }
    }
}
