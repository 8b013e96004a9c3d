using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Phalanx;

/// <summary>Prints the binding as this runtime lays it out, for comparing with the header.</summary>
static class Layout
{
    const BindingFlags Members = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;

    public static void Describe()
    {
        foreach (Type type in typeof(Api).Assembly.GetTypes().Where(type => type.Namespace == "Phalanx" && !type.IsNested))
        {
            foreach (FieldInfo field in type.GetFields().Where(field => field.IsLiteral))
                Console.WriteLine($"constant {type.Name} {field.Name} {field.GetRawConstantValue()}");
            if (!type.IsValueType || type.IsEnum || type.IsGenericType) continue;
            Console.WriteLine($"struct {type.Name} {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields(Members).Where(field => IsPlain(field.FieldType)))
            {
                Console.WriteLine(
                    $"member {type.Name} {field.Name} {Marshal.OffsetOf(type, field.Name)} {KindOf(field.FieldType)}");
            }
        }
        foreach (MethodInfo function in typeof(Api).Assembly.GetType("Phalanx.Native").GetMethods().Where(one => one.IsStatic))
        {
            Marshal.Prelink(function);
            var types = function.GetParameters().Select(parameter => parameter.ParameterType).Prepend(function.ReturnType);
            Console.WriteLine($"function {function.Name} {string.Join(" ", types.Select(KindOf))}");
        }
    }

    static bool IsPlain(Type type) => type.IsValueType || type.IsPointer;

    // The C type of a value or, for a struct or an array, of the first value within it.
    static string KindOf(Type type)
    {
        if (!type.IsValueType || type == typeof(IntPtr)) return "pointer";
        if (!type.IsPrimitive) return KindOf(type.GetFields(Members)[0].FieldType);
        if (type == typeof(float)) return "float";
        if (type == typeof(double)) return "double";
        return type == typeof(byte) ? "uint8_t" : type.Name.ToLowerInvariant() + "_t";
    }
}
