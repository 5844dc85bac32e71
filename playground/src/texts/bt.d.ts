/** The build bundles a tree's file as its text. */
declare module "*.bt" {
  const text: string;
  export default text;
}
