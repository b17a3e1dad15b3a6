/* One small document, which no printer knows, in each of the three formats. */
#include "support.h"

#include "render/printers.h"

static void build(struct document *document, const char *words)
{
    static const struct column columns[] = {{"name", .is_left = true}, {"time"}};

    document->kind = "kind";
    document->title = words;
    struct block *section = doc_section(&document->body, words);
    for (enum block_kind kind = BLOCK_SENTENCE; kind <= BLOCK_ADVICE; kind++)
        doc_add(section, (struct block){kind, words, .aside = words, .name = words});

    struct block *table = doc_table(section, words, (struct table){COLUMNS(columns)});
    DOC_ROW(table, words, "1.00 µs");
    DOC_ROW(table, "other", "20 ms");

    doc_say(doc_add(section, (struct block){BLOCK_FOLD, words, .aside = "more"}), BLOCK_SENTENCE,
            TONE_PLAIN, "folded");
    doc_say(doc_add(section, (struct block){BLOCK_STAND_IN}), BLOCK_SENTENCE, TONE_PLAIN, "told");

    struct block *chart = doc_chart(doc_gallery(section, GALLERY_FILLED),
                                    (struct chart){CHART_ROWS, "drawn", words, words, .x = {0, 4}});
    doc_mark(DOC_ROW(chart, words, words), (struct mark){MARK_BAR, 1, 3, .tip = words});
}

static const char *printed(void **state, const struct printer *printer, const char *words,
                           bool is_verbose)
{
    struct text out = {0};
    struct document document;
    document_init(&document, arena_of(state),
                  (struct medium){printer->has_folds, printer->has_pictures, is_verbose});
    build(&document, words);

    printer->print(&(struct rendering){arena_of(state), &out, is_verbose}, &document);
    return text_move_to_arena(&out, arena_of(state));
}

static void a_terminal_folds_only_by_verbose_and_draws_nothing(void **state)
{
    assert_string_equal(printed(state, &text_printer, "w", false),
                        "w\n  w\n  w\n  ! w\n  - w\n  w\n  w         w\n  ! w w [w]\n\n"
                        "  w\n  name      time\n  w      1.00 µs\n  other    20 ms\n"
                        "  more\n  told\n");
    assert_contains(printed(state, &text_printer, "w", true), "20 ms\n  folded\n  told\n");
}

static void markdown_folds_and_draws_nothing(void **state)
{
    assert_string_equal(
        printed(state, &markdown_printer, "w", false),
        "# kind\n\n## w\n\nw\n\n- **w:** w\n\n> **Warning:** w\n\n- **w:** w\n\nw\n\n"
        "- **w:** w\n- **w:** w w\n\n**w**\n\n| name | time |\n|---|--:|\n"
        "| w | 1.00 µs |\n| other | 20 ms |\n\n"
        "<details><summary>w</summary>\n\nfolded\n\n</details>\n\ntold\n");
}

static void a_page_draws_and_passes_over_stand_ins(void **state)
{
    const char *page = printed(state, &html_printer, "w", false);
    assert_contains(page, "<rect x=\"25.0%\" width=\"50.0%\"");
    assert_contains(page, "<summary>w</summary><p class=\"\">folded</p>");
    assert_null(strstr(page, ">told<"));
}

static void no_block_lets_markup_or_a_control_character_through(void **state)
{
    const char *hostile = "<q>\033[31m";
    assert_null(strchr(printed(state, &text_printer, hostile, true), '\033'));

    const struct printer *const printers[] = {&markdown_printer, &html_printer};
    for (size_t i = 0; i < COUNT_OF(printers); i++) {
        const char *output = printed(state, printers[i], hostile, true);
        assert_contains(output, "&lt;q&gt;");
        assert_null(strstr(output, "<q>"));
        assert_null(strchr(output, '\033'));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_terminal_folds_only_by_verbose_and_draws_nothing),
        TEST(markdown_folds_and_draws_nothing),
        TEST(a_page_draws_and_passes_over_stand_ins),
        TEST(no_block_lets_markup_or_a_control_character_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
