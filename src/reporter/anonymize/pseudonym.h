/* What stands in for each kind of private text. A pseudonym stands for itself, so anonymizing twice
 * changes nothing. */
#pragma once

#include "reporter/anonymize/anonymize.h"

struct alias {
    const char *original;
    const char *pseudonym;
};

LIST_TYPE(aliases, struct alias);

struct anonymizer {
    struct arena *arena;
    const struct secret *secret;
    struct aliases names; /* Of a program's kernels, functions and files. */
    struct aliases words; /* Of all else that the user chose. */
    struct aliases hosts; /* A host may well be called "gpu", so these apply to messages only. */
    bool is_at_sentences; /* The second pass, when the aliases are complete and sorted. */
};

/* SipHash-2-4. */
uint64_t keyed_hash(const struct secret *secret, const char *text);

/* As in "label-5d1f0c2a77b0". */
const char *pseudonym(struct anonymizer *anonymizer, const char *kind, const char *text);

/* Each of these gives `text` itself where that is harmless, and else adds an alias. */
typedef const char *text_rule(struct anonymizer *anonymizer, const char *text);
text_rule pseudonym_host, pseudonym_uuid, pseudonym_device_id, pseudonym_file, pseudonym_library,
    pseudonym_command, pseudonym_result_id, pseudonym_function, pseudonym_source;

/* For a name in a workload, and for the value of WORKLOAD_ONLY_KEY. A buffer may well be called
 * "a", so sentences keep such words. */
text_rule pseudonym_name, pseudonym_only;

void pseudonym_setting(struct anonymizer *anonymizer, const char **key, const char **value);
void pseudonym_variable(struct anonymizer *anonymizer, const char *assignment);

/* For a selector or a pattern: it stays if each of its words is a part of some text of `known`. */
const char *pseudonym_pattern(struct anonymizer *anonymizer, const char *pattern,
                              const struct strings *known);

/* These apply the aliases. A finding's sentences mention only names. A message may mention
 * anything, and is cut where it quotes a driver, a program or a file. A command's word is replaced
 * only whole. */
void sentences_begin(struct anonymizer *anonymizer);
text_rule sentence_of_finding, sentence_of_message, sentence_of_command;
