# Trains UDPipe 1's tagger and lemmatiser, and tags a test file's gold tokens.
# Rscript udpipe_peer.R TRAIN TEST OUT writes OUT.conllu, and the CPU seconds of training to OUT.seconds.
library(udpipe)
paths <- commandArgs(trailingOnly = TRUE)
model_file <- paste0(paths[3], ".udpipe")

# Two models, one for the tags and one for the lemmas, as UDPipe's manual advises.
options <- paste(
  "models=2",
  "templates_1=tagger;guesser_suffix_rules_1=8;guesser_enrich_dictionary_1=6;guesser_prefixes_max_1=0",
  "use_lemma_1=0;use_xpostag_1=1;use_feats_1=1;provide_lemma_1=0;provide_xpostag_1=1;provide_feats_1=1",
  "prune_features_1=0;iterations_1=10",
  "templates_2=lemmatizer;guesser_suffix_rules_2=6;guesser_enrich_dictionary_2=4;guesser_prefixes_max_2=4",
  "use_lemma_2=1;use_xpostag_2=0;use_feats_2=0;provide_lemma_2=1;provide_xpostag_2=0;provide_feats_2=0",
  "prune_features_2=0;iterations_2=10",
  sep = ";"
)
time <- system.time(udpipe_train(
  model_file, paths[1],
  annotation_tokenizer = "none", annotation_tagger = options, annotation_parser = "none"
))

rows <- readLines(paths[2], encoding = "UTF-8")
rows <- rows[rows == "" | grepl("^[0-9]+\t", rows)]
forms <- sub("^[0-9]+\t([^\t]*)\t.*$", "\\1", rows)
tagged <- udpipe_annotate(
  udpipe_load_model(model_file), paste(forms, collapse = "\n"),
  tokenizer = "vertical", parser = "none"
)
writeLines(tagged$conllu, paste0(paths[3], ".conllu"), useBytes = TRUE)
writeLines(format(time[["user.self"]] + time[["sys.self"]]), paste0(paths[3], ".seconds"))
