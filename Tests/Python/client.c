// Prints the number of rows for each key of a file, through the C interface.
#include <stdio.h>

#include "sheaf.h"

int main(int count, char **words) {
  SheafCall *call = sheaf_call_new();
  sheaf_call_add_word(call, "group");
  for (int index = 1; index < count; index++) sheaf_call_add_word(call, words[index]);
  int status = sheaf_call_run(call);
  if (status != SHEAF_OK) printf("%s\n", sheaf_call_error(call));

  struct ArrowArrayStream stream;
  sheaf_call_result(call, SHEAF_TEXT_PLAIN, &stream);
  sheaf_call_free(call);
  for (struct ArrowArray batch; stream.get_next(&stream, &batch) == 0 && batch.release; batch.release(&batch)) {
    const int64_t *counts = batch.children[1]->buffers[1];
    for (int64_t row = 0; row < batch.length; row++) printf("%ld\n", (long)counts[row]);
  }
  stream.release(&stream);
  return status;
}
