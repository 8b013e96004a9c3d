using System;

namespace Phalanx
{
    unsafe delegate Status ListCall<TArguments>(ClientHandle client, TArguments arguments, NativeList* list);

    /// <summary>An array that the library fills again and again. It allocates only to grow.</summary>
    unsafe struct ListBuffer<T> where T : unmanaged
    {
        const int LeastCapacity = 16;

        T[] items;

        public ReadOnlySpan<T> Fill<TArguments>(ClientHandle client, TArguments arguments, ListCall<TArguments> call)
        {
            client.Check(TryFill(client, arguments, call, out ReadOnlySpan<T> filled));
            return filled;
        }

        public Status TryFill<TArguments>(
            ClientHandle client, TArguments arguments, ListCall<TArguments> call, out ReadOnlySpan<T> filled)
        {
            items ??= new T[LeastCapacity];
            while (true)
            {
                var list = new NativeList { ItemSize = (uint)sizeof(T), Capacity = (uint)items.Length };
                Status status;
                fixed (T* first = items)
                {
                    list.Items = first;
                    status = call(client, arguments, &list);
                }
                if (status != Status.ErrorShortBuffer)
                {
                    filled = new ReadOnlySpan<T>(items, 0, status == Status.Ok ? (int)list.Count : 0);
                    return status;
                }
                items = new T[2 * list.Count];
            }
        }
    }
}
