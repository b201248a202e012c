// The Lessons page in the dashboard.

import { LessonView } from "../lessons/lesson.js";
import { mounter } from "./server.js";

export default mounter(LessonView);
