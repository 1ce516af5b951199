"""Times ONNX Runtime on one thread, as the benchmark's --peer-encoder.

Its argument is the path of all-MiniLM-L6-v2's model.onnx. It reads a number of
tokens from each line, runs the model once, and prints the nanoseconds it took.
"""

import sys
import time

import numpy as np
import onnxruntime  # type: ignore[import-untyped]


def main(model: str) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    for line in sys.stdin:
        ids = np.arange(2000, 2000 + int(line), dtype=np.int64).reshape(1, -1)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        start = time.perf_counter_ns()
        session.run(None, inputs)
        print(time.perf_counter_ns() - start, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
