using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Phalanx
{
    /// <summary>Owns the UTF-8 copies of the strings within a struct, for the length of a call.</summary>
    sealed class NativeStrings : IDisposable
    {
        readonly List<IntPtr> copies = new List<IntPtr>();

        public IntPtr Add(string text)
        {
            if (text == null) return IntPtr.Zero;
            IntPtr copy = Marshal.StringToCoTaskMemUTF8(text);
            copies.Add(copy);
            return copy;
        }

        /// <summary>Frees the copies. It can then be used again.</summary>
        public void Dispose()
        {
            foreach (IntPtr copy in copies) Marshal.FreeCoTaskMem(copy);
            copies.Clear();
        }
    }
}
