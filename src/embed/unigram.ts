const UNKNOWN_PENALTY = 10;

/** SentencePiece's Unigram, in the shape of a model of `@huggingface/tokenizers`: words to their likeliest pieces. */
export function unigram(vocabulary: [piece: string, score: number][], unknownId: number) {
  const ids = new Map<string, number>();
  const scores = new Float64Array(vocabulary.length);
  const unknown = vocabulary[unknownId]?.[0] ?? "";
  let longest = 0;
  vocabulary.forEach(([piece, score], id) => {
    ids.set(piece, id);
    scores[id] = score;
    longest = Math.max(longest, piece.length);
  });
  const unknownScore = scores.reduce((least, score) => Math.min(least, score), 0) - UNKNOWN_PENALTY;

  function piecesOf(word: string): string[] {
    // The best way to reach each offset: its score, and the last piece with its start.
    const best: { score: number; start: number; piece: string }[] = [{ score: 0, start: 0, piece: "" }];
    for (let start = 0; start < word.length; ) {
      const next = start + ((word.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
      for (let end = next; end <= Math.min(word.length, start + Math.max(longest, 2)); end++) {
        const piece = word.slice(start, end);
        const id = ids.get(piece);
        if (id === undefined && end > next) continue;
        const score = (best[start]?.score ?? 0) + (id === undefined ? unknownScore : (scores[id] as number));
        if (score > (best[end]?.score ?? -Infinity))
          best[end] = { score, start, piece: id === undefined ? unknown : piece };
      }
      start = next;
    }
    const pieces: string[] = [];
    for (let step = best[word.length]; step && step !== best[0]; step = best[step.start]) {
      if (step.piece !== unknown || pieces.at(-1) !== unknown) pieces.push(step.piece);
    }
    return pieces.reverse();
  }

  return Object.assign((words: string[]) => words.flatMap(piecesOf), {
    tokens_to_ids: ids,
    unk_token_id: unknownId,
  });
}
