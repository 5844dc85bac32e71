using System;
using System.Runtime.InteropServices;

namespace Treeherd.Interop
{
    /// <summary>The functions of <c>treeherd.h</c>. <c>HeaderTests</c> holds each to its prototype.</summary>
    internal static unsafe partial class Native
    {
        public const uint AbiVersion = 2;

        private const string Library = "treeherd_c";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint treeherd_abi_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr treeherd_last_error();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_compile(
            IntPtr* paths, nuint count, in Raw.CompileOptions options, ref Raw.Compiled compiled);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_compilation_destroy(ulong compilation);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_live_update(ulong crowd, byte[] name, ref Raw.LiveUpdate update);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_live_pick(ulong crowd, byte[] name, AgentId agent);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_live_start(in Raw.LiveOptions options);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_live_address(byte* address, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_live_stop();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_program_load(void* bytes, nuint length, out ulong program);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_program_destroy(ulong program);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_expect_params(
            ulong program, byte[]? name, Raw.Param* @params, nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_expect_fields(
            ulong program, byte[]? name, Raw.Param* fields, nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_expect_variants(
            ulong program, byte[]? name, IntPtr* variants, nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_expect_enum(ulong program, byte[]? name, byte[]? enumName);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_expect_bindings(ulong program, ulong original);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_key(ulong program, byte[]? name, DataType type, out KeyId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_list_key(ulong program, byte[]? name, DataType type, out KeyId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_shared(ulong program, byte[]? name, DataType type, out KeyId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_group_key(
            ulong program, byte[]? name, DataType type, out KeyId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_property(ulong program, byte[]? name, DataType type, out KeyId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_event(ulong program, byte[]? name, out EventId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_leaf(ulong program, byte[]? name, out LeafId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_tree(ulong program, byte[]? name, out TreeId id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_find_variant(ulong program, byte[]? name, byte[]? variant, out uint id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_leaves(ulong program, LeafId* leaves, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_leaf_name(
            ulong program, LeafId leaf, byte* name, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_tree_name(
            ulong program, TreeId tree, byte* name, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_key_info(ulong program, byte[]? name, ref Raw.KeyInfo info);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode treeherd_expect_shape(
            ulong program, byte[]? name, KeyShape shape, uint capacity);
    }
}
