module m
contains
subroutine s(h,a)
integer h(:),a(:)
do i=1,size(a)
h=i
a(i)=sum(h)
end do
h=0
end subroutine
end module
program p
use m
integer h(100),a(60)
call s(h(100:1:-1),a)
print *,sum(a)
end
