/* `flag` is in the host's memory, where the host is watching it. */
kernel void arrive(volatile global uint *flag)
{
    *flag = 1;
}
