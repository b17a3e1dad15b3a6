#include "support.h"

#include "model/identity.h"

static const struct identity card = {
    .id = "card",
    .name = "GeForce RTX 4090",
    .vendor = "NVIDIA Corporation",
    .platform = "NVIDIA CUDA",
    .type = "gpu",
    .uuid = "00112233-4455-6677-8899-aabbccddeeff",
    .pci = "0000:0a:00.0",
    .driver_version = "550",
};

static struct inventory list_pair(void **state, struct identity first, struct identity second)
{
    const struct found_device devices[] = {{.identity = first},
                                           {.identity = second, .handle_index = 1}};
    struct inventory inventory = {0};
    inventory_add(arena_of(state), &inventory,
                  (struct platform){.name = card.platform, .device_count = 2}, devices);
    inventory_finish(arena_of(state), &inventory);
    require(inventory.devices.count == 2);
    return inventory;
}

/* Baselines are matched by id, so this one may never change. */
static void an_id_outlives_a_drivers_version(void **state)
{
    struct identity upgraded = card;
    upgraded.driver_version = "580";
    upgraded.driver_library = "libnew.so";
    assert_string_equal(identity_make_id(arena_of(state), &card), "geforce-rtx-4090-accb299f");
    assert_string_equal(identity_make_id(arena_of(state), &upgraded),
                        identity_make_id(arena_of(state), &card));
}

static const char *key_alone(void **state, struct identity identity)
{
    struct found_device device = {.identity = identity};
    devices_make_keys(arena_of(state), &(struct found_devices){&device, 1, 1});
    return device.identity.key;
}

/* Dashboards hold these, so they may never change. */
static void a_key_outlives_new_names_and_a_new_uuid(void **state)
{
    assert_string_equal(key_alone(state, card), "nvidia-cuda-gpu-0000-0a-00-0");

    struct identity old = card;
    old.platform = "Intel(R) OpenCL HD Graphics";
    old.name = "Intel(R) Graphics [0x56a0]";
    old.uuid = NULL;
    struct identity upgraded = card;
    upgraded.platform = "Intel(R) OpenCL Graphics";
    assert_string_equal(key_alone(state, old), "intel-r-opencl-graphics-gpu-0000-0a-00-0");
    assert_string_equal(key_alone(state, upgraded), key_alone(state, old));
}

static void keys_tell_twins_and_drivers_apart(void **state)
{
    struct identity others[] = {card, card, card, card};
    others[1].uuid = "ff112233-4455-6677-8899-aabbccddeeff";
    others[2].pci = "0000:0b:00.0";
    others[3].platform = "rusticl";

    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const struct found_device *pair = list_pair(state, card, others[i]).devices.items;
        assert_string_not_equal(pair[0].identity.key, pair[1].identity.key);

        /* Only those that nothing but the UUID tells apart need each other for their keys. */
        if (i != 1)
            assert_string_equal(key_alone(state, pair[1].identity), pair[1].identity.key);
    }
}

static void partitions_of_one_slot_keep_their_keys_when_renamed(void **state)
{
    struct identity other = card;
    other.uuid = "ff112233-4455-6677-8899-aabbccddeeff";
    other.name = "A name that sorts first";

    const struct found_device *pair = list_pair(state, card, other).devices.items;
    assert_string_equal(pair[0].identity.uuid, other.uuid);
    assert_string_equal(pair[0].identity.key, "nvidia-cuda-gpu-0000-0a-00-0-2");
    assert_string_equal(pair[1].identity.key, "nvidia-cuda-gpu-0000-0a-00-0-1");
}

static void the_order_of_enumeration_does_not_matter(void **state)
{
    struct identity other = card;
    other.uuid = "ff112233-4455-6677-8899-aabbccddeeff";
    const struct inventory forward = list_pair(state, card, other);
    const struct inventory backward = list_pair(state, other, card);
    for (size_t i = 0; i < 2; i++) {
        assert_string_equal(forward.devices.items[i].identity.id,
                            backward.devices.items[i].identity.id);
        assert_false(forward.devices.items[i].identity.ambiguous);
    }
}

static void twins_are_ambiguous_but_have_ids_of_their_own(void **state)
{
    const struct found_device *twins = list_pair(state, card, card).devices.items;
    assert_true(twins[0].identity.ambiguous && twins[1].identity.ambiguous);
    assert_string_not_equal(twins[0].identity.id, twins[1].identity.id);
}

static void only_a_platform_with_the_same_device_is_a_duplicate(void **state)
{
    const struct platform platform = {.name = card.platform, .device_count = 1};
    struct found_device device = {.identity = card};
    struct inventory inventory = {0};
    inventory_add(arena_of(state), &inventory, platform, &device);
    inventory_add(arena_of(state), &inventory, platform, &device);
    device.identity.pci = "0000:0b:00.0";
    inventory_add(arena_of(state), &inventory, platform, &device);
    require(inventory.platforms.count == 3);
    assert_int_equal(inventory.platforms.items[1].status, PLATFORM_DUPLICATE);
    assert_int_equal(inventory.platforms.items[2].status, PLATFORM_OK);
    assert_int_equal(inventory.devices.count, 2);
}

static void selectors_are_read_as_other_tools_print_them(void **state)
{
    (void)state;
    static const char *const matching[] = {"3",
                                           "GPU",
                                           "4090",
                                           "nvidia",
                                           "Cuda",
                                           "0a:00.0",
                                           "00000000:0A:00.0",
                                           "00112233445566778899AABBCCDDEEFF",
                                           "GPU-00112233-4455-6677-8899-aabbccddeeff"};
    static const char *const others[] = {"", "40", "0", "cpu", "0b:00.0", "00112233", "amd"};
    for (size_t i = 0; i < COUNT_OF(matching); i++)
        if (!identity_matches_selector(&card, 3, matching[i]))
            fail_msg("'%s' does not match", matching[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (identity_matches_selector(&card, 3, others[i]))
            fail_msg("'%s' matches", others[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_id_outlives_a_drivers_version),
        TEST(a_key_outlives_new_names_and_a_new_uuid),
        TEST(keys_tell_twins_and_drivers_apart),
        TEST(partitions_of_one_slot_keep_their_keys_when_renamed),
        TEST(the_order_of_enumeration_does_not_matter),
        TEST(twins_are_ambiguous_but_have_ids_of_their_own),
        TEST(only_a_platform_with_the_same_device_is_a_duplicate),
        TEST(selectors_are_read_as_other_tools_print_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
