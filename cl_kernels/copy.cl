kernel void copy(global const uint *source, global uint *destination)
{
    const size_t item = get_global_id(0);
    destination[item] = source[item];
}
