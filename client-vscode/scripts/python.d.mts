export function python(...args: string[]): string;
