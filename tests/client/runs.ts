/** How many random cases to try. A quick run takes a quarter. */
export const runs = (count: number) => (process.env.TEST_QUICK ? count / 4 : count);
