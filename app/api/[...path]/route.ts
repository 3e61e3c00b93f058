import { answerRequest } from "@/features/api/http";
import { requestContext } from "@/features/api/server";

const answer = (request: Request) => answerRequest(request, requestContext());

export { answer as DELETE, answer as GET, answer as PATCH, answer as POST };
