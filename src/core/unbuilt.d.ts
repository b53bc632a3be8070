// Stands in for a module of generated/ that is not built yet, since `npm start` builds only a few.
declare module '*-simd.js' {
  const base64: string;
  export default base64;
}

declare module '*-gzip.js' {
  const base64: string;
  export default base64;
}

declare module '*-portable.js' {
  const base64: string;
  export default base64;
}
