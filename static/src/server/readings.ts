import { request } from "./api.ts";

export interface Encoding {
  id: string;
  name: string;
}

/** What a model gets of a file. */
export interface Reading {
  text: string;
  /** Where the rest of the text starts, if there is more. */
  next: number | null;
  /** Of all the text, in bytes. */
  size: number;
  pictures: string[];
  left_out: string;
  /** Null unless OCR is still reading it. */
  percent: number | null;
  encoding: Encoding | null;
  sample: string;
  /** Those that the user can pick. */
  encodings: Encoding[];
}

export function readingOf(file: string): Promise<Reading> {
  return request("GET", `/api/attachments/${file}/reading/?characters=0`);
}

export function textOf(file: string, start: number): Promise<Reading> {
  return request("GET", `/api/attachments/${file}/reading/?start=${start}`);
}

export function changeEncoding(file: string, encoding: string): Promise<Reading> {
  return request("PUT", `/api/attachments/${file}/reading/`, { encoding });
}
