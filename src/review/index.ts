export { findQuestions } from './questions.ts';
export { renderBranchReview } from './render.ts';
export { reviewBranch } from './review.ts';
