// The C# half of test_binding.py. usage: Program METHOD [ARGUMENT...]

using System;
using System.Linq;
using Phalanx;

static class Program
{
    static void Main(string[] words) =>
        new[] { typeof(Layout), typeof(Battles) }.Select(type => type.GetMethod(words[0])).Single(found => found != null)
            .Invoke(null, words.Skip(1).ToArray<object>());

    public static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

    public static T Throws<T>(Action work) where T : Exception
    {
        try { work(); }
        catch (T error) { return error; }
        throw new Exception("expected " + typeof(T).Name);
    }

    public static void Refused(Status status, string cause, Action work)
    {
        var error = Throws<PhalanxException>(work);
        Expect(error.Status == status && error.Message.Contains(cause), $"'{cause}', not {error.Status}: {error.Message}");
    }
}
