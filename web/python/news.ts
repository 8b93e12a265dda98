/** What the worker says of its own accord, while it loads or computes. */
export interface WorkerNews {
  downloaded?: number;
  downloadFailed?: true;
  progress?: Progress;
}

export interface Progress {
  stage: string;
  done: number;
}
