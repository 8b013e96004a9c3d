using System;

namespace Phalanx
{
    /// <summary>A call that the library refused. The message is the cause, in words that may change.</summary>
    public sealed class PhalanxException : Exception
    {
        public Status Status { get; }

        internal unsafe PhalanxException(Status status) : base(new Utf8Text(Native.phalanx_last_error()).ToString()) =>
            Status = status;
    }
}
