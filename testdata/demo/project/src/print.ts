import { type Item, receipt } from "./cart";

export function printReceipt(items: Item[]): void {
  console.log(receipt(items));
}
