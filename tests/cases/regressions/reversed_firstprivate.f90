module m
contains
subroutine s(h,a)
integer h(:),a(:)
do i=1,size(a)
h(1)=i
a(i)=sum(h)
end do
end subroutine
end module
program p
use m
integer h(10),a(60)
h=[(i,i=1,10)]
call s(h(10:1:-2),a)
print *,h,sum(a)
end
