export function postage(grams: number): number {
  if (grams >= 2000) {
    return 890;
  }
  return grams > 500 ? 490 : 290;
}
