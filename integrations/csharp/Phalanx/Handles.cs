using System;
using System.Runtime.InteropServices;

namespace Phalanx
{
    /// <summary>Owns a client or a host, and its callbacks. It is never destroyed while a call is under way.</summary>
    abstract class Handle : SafeHandle
    {
        Callbacks callbacks;

        protected Handle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Takes over the callbacks of the call that made it. If that failed, frees both and throws.</summary>
        public void Adopt(Callbacks given, Status status)
        {
            callbacks = given;
            try
            {
                Check(status);
            }
            catch
            {
                if (IsInvalid) given.Free();
                Dispose();
                throw;
            }
        }

        public void Check(Status status) => callbacks.Check(status);

        /// <summary>As Check, but false for what is absent.</summary>
        public bool Found(Status status)
        {
            Check(status == Status.ErrorAbsent ? Status.Ok : status);
            return status == Status.Ok;
        }

        protected abstract Status Destroy();

        protected override bool ReleaseHandle()
        {
            if (Destroy() != Status.Ok) return false;
            callbacks?.Free();
            return true;
        }
    }

    sealed class ClientHandle : Handle
    {
        protected override Status Destroy() => Native.phalanx_destroy(handle);
    }

    sealed class HostHandle : Handle
    {
        protected override Status Destroy() => Native.phalanx_host_destroy(handle);
    }
}
