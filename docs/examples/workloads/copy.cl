kernel void copy(global const uint *source, global uint *target)
{
    const size_t item = get_global_id(0);
    target[item] = source[item];
}
